/** One file's lines and arms, by whether they ran. */
import type { Template } from '../../../jinja/runtime/template.js';
import { armsOf, TextLines } from '../../../salt/analysis/check/lines.js';
import type { Reached } from '../../../salt/context/reached.js';
import { type ArmCoverage, type FileCoverage, isBranch } from './report.js';

/** Only one that has its lines to itself, so that `${#list}` in a raw block is never taken for one. */
const COMMENT = /^[ \t]*\{#(?:(?!#\})[\s\S])*#\}[ \t]*$/gm;
const LONGEST_CONDITION = 120;

/** `text` has no BOM or CR. `template` is absent if it does not compile, and `reached` if no test ran it. */
export function coverFile(
  file: string,
  text: string,
  template: Template | undefined,
  reached: Reached | undefined,
  isSecret: boolean,
): FileCoverage {
  const lines = new TextLines(text.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, ' ')));
  const arms = template ? coverArms(template, reached, isSecret) : [];
  const spans = template && armsOf(template, reached?.entered);
  const missed = spans ? lines.within(spans.filter(({ entered }) => !entered)) : lines.all();
  // Of `{% if a %}b{% endif %}` the test ran, whatever it gave.
  for (const { line, met, kind } of arms) if (met && kind !== 'else' && kind !== 'rest') missed.delete(line);
  const all = [...lines.all()];
  const branches = arms.filter(isBranch);
  const whyNone = template ? 'no test ran it' : 'it does not compile';
  return {
    file,
    reason: template && reached ? undefined : whyNone,
    lines: { ran: all.length - missed.size, total: all.length },
    branches: { ran: branches.filter(({ ran }) => ran).length, total: branches.length },
    ran: all.filter((line) => !missed.has(line)),
    not_run: all.filter((line) => missed.has(line)),
    arms,
  };
}

function coverArms(template: Template, reached: Reached | undefined, isSecret: boolean): ArmCoverage[] {
  const { arms } = template.program;
  const hasRun = (index: number): boolean => reached?.entered[index] === '1';
  const followed = new Set(arms.map(({ previous }) => previous));
  const firstOf = (index: number): number => {
    let first = index;
    while (arms[first].previous !== undefined) first = arms[first].previous as number;
    return first;
  };
  const conditionOf = (index: number): string => (isSecret ? '***' : oneLine(arms[index].condition));
  const tagOf = (index: number): string => {
    if (arms[index].kind === 'loop') return `the loop over \`${conditionOf(index)}\``;
    return `\`${arms[index].previous === undefined ? 'if' : 'elif'} ${conditionOf(index)}\``;
  };
  const covered = arms.flatMap(({ kind, parent = 0, previous, constant }, index): ArmCoverage[] => {
    if (kind === 'file') return [];
    const head = kind === 'else' ? (previous as number) : index;
    const details = {
      if: `${tagOf(head)} was never true`,
      else: `the \`else\` of ${tagOf(head)} never ran`,
      loop: `${tagOf(head)} never had an item`,
      macro: `\`${conditionOf(head)}\` was never called`,
      rest: 'what follows the `break` or `continue` never ran',
    };
    const line = template.lineOfArm(index);
    const common = { line, condition: conditionOf(head), group: firstOf(index), met: hasRun(parent) };
    const own = { kind, ...common, ran: hasRun(index), detail: details[kind] };
    if (kind !== 'if' || followed.has(index) || constant) return [own];
    const ran = reached?.passed?.[index] === '1';
    return [own, { kind: 'else', ...common, ran, detail: `${tagOf(index)} was never false` }];
  });
  return covered.map((arm) => (arm.ran ? { ...arm, detail: undefined } : arm));
}

function oneLine(condition: string): string {
  const line = condition.replace(/\s*\n\s*/g, ' ');
  return line.length > LONGEST_CONDITION ? `${line.slice(0, LONGEST_CONDITION)}...` : line;
}
