/** Pieces of the YAML that `init` writes. A name from the tree stays text in each. */
import type { Value } from '../../semantics/values/object.js';
import { visible } from '../../service/wording.js';
import { dumpYaml } from '../../yaml/dump.js';

const ON_ONE_LINE = { flowStyle: true, width: -1, sortKeys: false };

/** `value` on one line, whatever it holds. */
export function inline(value: Value): string {
  const usual = dumpYaml([value], ON_ONE_LINE).trim();
  // Only double quotes can spell a line break.
  const listed = usual.includes('\n') ? dumpYaml([value], { ...ON_ONE_LINE, style: '"' }).trim() : usual;
  return listed.slice(1, -1);
}

/** A comment of one line. */
export function comment(text: string): string {
  return `# ${visible(text).replace(/[\p{Noncharacter_Code_Point}\p{Surrogate}]/gu, '\ufffd')}`;
}

export function withReason(line: string, reason: string): string {
  return `${line}  ${comment(`since ${reason}`)}`;
}
