/** A file's arms and lines, by whether a minion ran them. */
import { BOM } from '../../../base/lines.js';
import type { ArmKind } from '../../../jinja/runtime/arm.js';
import type { Template } from '../../../jinja/runtime/template.js';

/** One arm of a file. Its span is that of its body, with lines and columns as in a finding. */
export interface CoveredArm {
  readonly kind: ArmKind;
  /** The test of an `if`, the items of a loop or the name of a macro, as written. A pillar file's are left out. */
  readonly condition?: string;
  readonly line: number;
  readonly column: number;
  readonly end_line: number;
  readonly end_column: number;
  readonly entered: boolean;
}

/** Its first and its last line. */
export type LineRange = [first: number, last: number];

/** `entered` is as in `Reached`, and absent for a file that no minion ran. */
export function armsOf(template: Template, entered: string | undefined): CoveredArm[] {
  return template.program.arms.map(({ kind, condition }, arm) => {
    const { line, column = 1, endLine = line, endColumn = column, inPillar } = template.placeOfArm(arm);
    const span = { line, column, end_line: endLine, end_column: endColumn };
    return {
      kind,
      condition: (!inPillar && condition) || undefined,
      ...span,
      entered: entered?.[arm] === '1',
    };
  });
}

/** The lines of a file that are not blank. Only these are counted. */
export class TextLines {
  private readonly lines: string[];

  constructor(text: string) {
    this.lines = (text.startsWith(BOM) ? text.slice(1) : text).split(/\r\n?|\n/);
  }

  all(): Set<number> {
    return new Set(this.lines.flatMap((text, index) => (/\S/.test(text) ? [index + 1] : [])));
  }

  /** Those that have any text inside one of `arms`. */
  within(arms: readonly CoveredArm[]): Set<number> {
    if (arms.some(({ kind }) => kind === 'file')) return this.all();
    const found = new Set<number>();
    for (const { line, column, end_line: last, end_column: endColumn } of arms) {
      for (let number = line; number <= last; number++) {
        const text = this.lines[number - 1]?.slice(
          number === line ? column - 1 : 0,
          number === last ? endColumn - 1 : undefined,
        );
        if (text?.trim()) found.add(number);
      }
    }
    return found;
  }

  /** A range goes on over blank lines. */
  ranges(numbers: ReadonlySet<number>): LineRange[] {
    const ranges: LineRange[] = [];
    let open: LineRange | undefined;
    for (const number of numbers.size > 0 ? this.all() : []) {
      if (!numbers.has(number)) open = undefined;
      else if (open) open[1] = number;
      else {
        open = [number, number];
        ranges.push(open);
      }
    }
    return ranges;
  }
}
