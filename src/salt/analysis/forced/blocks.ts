/** Loads a forced run's output. Arms that no minion takes together may clash in it, and must not hide the rest. */
import type { Fault } from '../../../base/fault.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { SourceMap } from '../../../jinja/runtime/source-map.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown } from '../../../semantics/values/types.js';
import { slsData } from '../../context/loading/load.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Job, Text } from '../../context/renderer.js';
import { headOf } from '../../renderers/stage.js';
import { isOwnText, makeOf } from './own-text.js';

export interface Loaded {
  /** `isRepaired`: lines had to be left out of it. */
  readonly parts: { readonly data: Dict; readonly isRepaired: boolean }[];
  /** The mistakes in YAML that the file itself has. */
  readonly faults: Fault[];
  /** Whether the output may hold states that `parts` lack. */
  isOpen: boolean;
}

/** The pipes whose output is the data as it is. */
export const PLAIN_PIPE = /^(jinja\|)?(yaml|json)(\|gpg)?$/;

const MOST_REPAIRS = 8;
const BLOCK_START = /(?<=\n)[^\s#\]}-]/g;
const COMPUTED_LINE = new RegExp(`^ *"?${Unknown.text}"? *$`, 'm');
const COMPUTED_STATES = new RegExp(`^${Unknown.text} *$`, 'm');

/** The output of a file that has no Jinja in its pipe. */
export function asWritten(job: Job): Text {
  const text = job.file.text();
  return { text, map: new SourceMap(text, [{ start: 0, end: text.length, place: headOf(job) }]) };
}

/** `isCertain`: every minion's render takes the way that wrote `source`. */
export function loadBlocks(context: RenderContext, source: Text, isCertain: boolean): Loaded {
  const loaded: Loaded = { parts: [], faults: [], isOpen: COMPUTED_STATES.test(source.text) };
  const take = (data: Value, isRepaired: boolean): void => {
    if (data instanceof Dict) loaded.parts.push({ data, isRepaired });
  };
  const loadBlock = (block: Text, repairs: number): void =>
    orElse(
      () => take(slsData(context, block), repairs > 0),
      (fault) => {
        const isOwn = repairs === 0 && makeOf(block.map?.placeAt(0)) === 'plain' && isOwnText(fault.place);
        // An alias may have its anchor in another block, and a quoted text may go on in the next.
        if (isOwn && !/[*"'[{]/.test(block.text)) loaded.faults.push(fault);
        const repaired = repairs < MOST_REPAIRS ? withoutLineAt(block, fault.offset) : undefined;
        if (repaired) loadBlock(repaired, repairs + 1);
        else loaded.isOpen = true;
      },
    );
  orElse(
    () => take(slsData(context, source), false),
    (fault) => {
      if (isCertain && !COMPUTED_LINE.test(source.text) && isOwnText(fault.place)) loaded.faults.push(fault);
      for (const block of blocksOf(source)) loadBlock(block, 0);
    },
  );
  return loaded;
}

/** One for each key at the top level. */
function blocksOf({ text, map }: Text): Text[] {
  const starts = [0, ...Array.from(text.matchAll(BLOCK_START), ({ index }) => index)];
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const part = text.slice(start, end);
    return { text: part, map: map && new SourceMap(part, map.slice(start, end, -start)) };
  });
}

/** Blanking the line keeps every offset. Nothing if it is blank already. */
function withoutLineAt(block: Text, offset: number | undefined): Text | undefined {
  const { text } = block;
  if (offset === undefined) return undefined;
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  const [line] = text.slice(start).split('\n', 1);
  if (line.trim() === '') return undefined;
  return { ...block, text: text.slice(0, start) + ' '.repeat(line.length) + text.slice(start + line.length) };
}
