import type { Place } from '../../base/fault.js';
import { lastAtOrBefore } from '../../base/sorted.js';
import { type Segment, SourceMap } from '../../jinja/runtime/source-map.js';
import { TemplateText } from '../../jinja/runtime/template.js';
import { normpath } from '../../semantics/library/posixpath.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { additionOf, warnOfAddition } from '../context/additions.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job, Text } from '../context/renderer.js';
import type { Span } from '../data/masking/needles.js';
import type { SourceFile } from '../files/site.js';
import { PATH_VARIABLE_NAMES } from '../releases/variables.js';

const SHARED = ['grains', 'pillar', 'opts'] as const;

/** The text of an engine that has told of each stretch as it wrote it. Only what was printed has a `value`. */
export function mappedText(text: string, segments: Segment[]): Text {
  const spelled = segments
    .filter(({ value }) => value === undefined)
    .map(({ start, end }): Span => [start, end]);
  return { text, map: new SourceMap(text, segments), spelled };
}

/** What a template engine other than Jinja needs of Salt: variables, calls and files, all as Python's values. */
export class EngineHost {
  private readonly sources = new Map<string, { source: TemplateText; crlfs: number[] }>();

  constructor(
    readonly context: RenderContext,
    readonly job: Job,
  ) {}

  /** Every name that `variable` may know. */
  names(): string[] {
    return [...new Set([...PATH_VARIABLE_NAMES, ...SHARED, ...(this.job.variables.keys() as string[])])];
  }

  /** The names that have a value here. Asking reads none of them. */
  definedNames(): string[] {
    const { context, job } = this;
    const isDefined = (name: string): boolean =>
      job.variables.has(name) ||
      !PATH_VARIABLE_NAMES.includes(name) ||
      additionOf(context, job, job.file.path, name) !== undefined;
    return this.names().filter(isDefined);
  }

  /** Ask only for what the template reads: the pillar is compiled on first use, and an addition of ours warns. */
  variable(name: string): Value | undefined {
    const { context, job } = this;
    const own = job.variables.get(name);
    if (own !== undefined) return own;
    const shared = SHARED.find((source) => source === name);
    if (shared) return context[shared];
    const addition = additionOf(context, job, job.file.path, name);
    if (addition !== undefined) warnOfAddition(context, job, name);
    return addition;
  }

  /** Calls an execution function, such as `pillar.get`. */
  call(fun: string, args: Value[], kwargs?: Dict): Value {
    return this.context.call(fun, args, kwargs);
  }

  /** A file of the roots that the job's own file came from. */
  file(path: string): SourceFile | undefined {
    const file = this.job.tree.file(normpath(`./${path}`));
    this.context.loaded(file, this.job.file);
    return file;
  }

  /** The place of the token at `offset` in the text of the file `path`. A secret file gives no excerpt. */
  place(path: string, text: string, offset: number): Place {
    const known = this.sources.get(text) ?? {
      source: new TemplateText(text),
      crlfs: [0, ...Array.from(text.matchAll(/\r\n/g), ({ index }) => index + 2)],
    };
    this.sources.set(text, known);
    // A TemplateText counts each CRLF as one character.
    const skipped = lastAtOrBefore(known.crlfs, offset, (end) => end);
    return known.source.place(path, known.source.siteAt(offset - skipped), this.job.secret);
  }
}
