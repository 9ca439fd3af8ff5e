/** Slips in a pillar SLS that Salt passes over, or reports without their cause. No message here quotes the file. */

import type { Fault } from '../../base/fault.js';
import { invisibleHint, invisibleIn } from '../../base/invisible.js';
import { Lines } from '../../base/lines.js';
import { type Message, say, term } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import type { SourceFile } from '../files/site.js';

/** YAML takes these for letters, so the key that they seem to indent lands elsewhere, under another name. */
const FALSE_INDENT = /^ *(?! |\ufeff)[\p{Zs}\p{Cf}]/mu;

/** Says so if an include's `key` or `defaults` became a sibling of the SLS's name. */
export function misplacedOption(entry: Value): Message | undefined {
  const siblings = entry instanceof Dict ? entry.keys().slice(1) : [];
  const option = siblings.find((key) => key === 'key' || key === 'defaults');
  return (
    option &&
    say`'${option}' stands beside the name of the SLS and not under it: indent it by two more spaces`
  );
}

/** A place in the pillar carries no text, so the hint that other faults get when they are shown is added here. */
export function explainInvisible(fault: Fault, file: SourceFile): void {
  if ((fault.code !== 'syntax' && fault.code !== 'yaml') || fault.place?.file !== file.path) return;
  fault.reword(say`${fault.detail}${invisibleHint('', new Lines(file.text()), fault.place.line)}`);
}

export function warnOfInvisibleIndent(context: RenderContext, file: SourceFile): void {
  if (context.mode !== 'check') return;
  const text = file.text();
  const found = FALSE_INDENT.exec(text);
  if (!found) return;
  const place = { file: file.path, line: text.slice(0, found.index).split('\n').length, inPillar: true };
  const detail = say`this line is indented with ${term(invisibleIn(found[0]) as string)}, which YAML takes for a letter`;
  context.warn('invisible_character', detail, place);
}
