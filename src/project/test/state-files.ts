import type { Place } from '../../base/fault.js';
import { Lines } from '../../base/lines.js';
import { type Deployed, textOfDeployed } from '../../salt/analysis/check/rules/run.js';
import type { RenderContext } from '../../salt/context/render-context.js';
import { placeOf } from '../../salt/files/faults.js';
import { INLINE } from '../../salt/states/managed.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Shown } from './shown.js';

/** A file that the state `chunk` writes, a text that it puts into one, or a script that it runs. */
export class StateFile {
  constructor(
    private readonly context: RenderContext,
    readonly chunk: Dict,
    readonly deployed: Deployed,
  ) {}

  /** On the minion. */
  get path(): string {
    return this.deployed.file.name;
  }

  /** In the roots. None for inline contents. */
  get source(): string | undefined {
    return this.deployed.file.file?.path;
  }

  /** None if it is binary, does not render, or only the minion can render it. */
  get text(): string | undefined {
    return textOfDeployed(this.context, this.deployed);
  }

  shownPath(shown: Shown): string {
    return shown.path(this.deployed.file, this.chunk);
  }

  shownText(shown: Shown): string {
    return shown.contents(this.text ?? '', this.deployed.file, this.chunk);
  }

  /** What wrote a character of its text. */
  placeAt(offset: number): Place | undefined {
    const { chunk, source, deployed } = this;
    // A file whose verdict was kept has not been rendered in this session.
    const text = deployed.file.contents() ?? '';
    const place = deployed.file.placeAt(Math.max(offset, 0));
    if (place && place.file !== INLINE) return place;
    if (source !== undefined && !deployed.file.templated)
      return { file: source, ...new Lines(text).positionOf(offset) };
    const keys = ['contents', 'contents_pillar', 'contents_grains', 'source'];
    return keys.map((key) => placeOf(chunk, key)).find(Boolean) ?? placeOf(chunk, 'state');
  }
}
