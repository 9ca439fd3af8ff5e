/** Puts placeholders in the place of the names that a template printed: see context/placeholders.ts. */
import { spend, stepsSpent } from '../../base/limits.js';
import { copyList } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { loadQuickly } from '../../yaml/quick.js';
import { nameBehind, type PrintedName, readName } from '../context/placeholders.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job, Rendered, TakesPlaceholder } from '../context/renderer.js';

/** A numbered word shows where YAML puts a name. No escape starts with its first letter. */
const WORD = 'qsalternname';
const NUMBERED = new RegExp(`${WORD}(\\d+)q`, 'g');
/** With the right name in it, such a text would be a number or a date. */
const LIKE_A_NUMBER = /^(?:[-+.\d]\S*$|\d{4}-)/;

/** What `render` makes of `job`, with placeholders if all its names can have one. If not, the result depends on the names. */
export function renderWithPlaceholders(
  context: RenderContext,
  job: Job,
  takesPlaceholder: TakesPlaceholder,
  render: (job: Job) => Rendered,
): Rendered {
  const printedNames: PrintedName[] = [];
  let shareable: Rendered | undefined;
  try {
    const rendered = render({ ...job, printedNames });
    if (printedNames.length > 0)
      shareable = new Placing(context, printedNames, takesPlaceholder).of(rendered);
    return shareable ?? rendered;
  } finally {
    if (!shareable) for (const { placeholder } of printedNames) readName(context, placeholder);
  }
}

class Placing {
  /** The number of each name that has been met in the data. */
  private readonly met: number[] = [];
  private isFit = true;

  constructor(
    private readonly context: RenderContext,
    private readonly names: readonly PrintedName[],
    private readonly takesPlaceholder: TakesPlaceholder,
  ) {}

  of({ text = '', data }: Rendered): Rendered | undefined {
    const { names, met } = this;
    const shareable = {
      text: this.replaced(text, (number) => names[number].placeholder),
      hasPlaceholders: true,
    };
    if (data === undefined) return shareable;
    if (text.includes(WORD)) return undefined;
    const spent = stepsSpent();
    const words = this.replaced(text, (number) => `${WORD}${number}q`);
    const withPlaceholders = this.withPlaceholders(data, loadQuickly(words, true), []);
    // The limit on steps holds alike with and without the cache.
    spend(spent - stepsSpent());
    const isEachMetOnce = met.length === names.length && new Set(met).size === met.length;
    return this.isFit && isEachMetOnce ? { ...shareable, data: withPlaceholders } : undefined;
  }

  private nameAt(number: number): string {
    return nameBehind(this.context, this.names[number].placeholder) as string;
  }

  private replaced(text: string, by: (number: number) => string): string {
    let [result, end] = ['', 0];
    for (const [number, { start }] of this.names.entries()) {
      result += text.slice(end, start) + by(number);
      end = start + this.nameAt(number).length;
    }
    return result + text.slice(end);
  }

  /** A copy of `real`, with a placeholder wherever `draft` has a numbered word. `path` leads to both. */
  private withPlaceholders(real: Value, draft: Value | undefined, path: readonly Value[]): Value {
    if (typeof draft === 'string' && draft.includes(WORD)) return this.scalar(real, draft, path);
    if (real instanceof Dict && draft instanceof Dict)
      return real.copy((value, key) => this.withPlaceholders(value, draft.get(key), [...path, key]));
    if (Array.isArray(real) && Array.isArray(draft))
      return copyList(real, (item, at) => this.withPlaceholders(item, draft[at], [...path, at]));
    return real;
  }

  private scalar(real: Value, draft: string, path: readonly Value[]): string {
    const isSame = real === draft.replace(NUMBERED, (_, number) => this.nameAt(Number(number)));
    this.isFit &&= isSame && !LIKE_A_NUMBER.test(draft) && this.takesPlaceholder(path);
    return draft.replace(NUMBERED, (_, number) => {
      this.met.push(Number(number));
      return this.names[Number(number)].placeholder;
    });
  }
}
