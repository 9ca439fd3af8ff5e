/** What in a forced run's output rests on the file's own text, and so is the same for every minion that gets there. */
import type { Place } from '../../../base/fault.js';
import { linesOf } from '../../../base/spans.js';
import { PATH_VARIABLE_NAMES } from '../../releases/variables.js';

/** Comments, and the variables that say only where the file lies. */
const STEADY_TAG = new RegExp(`\\{\\{\\s*(?:${PATH_VARIABLE_NAMES.join('|')})\\s*\\}\\}|\\{#.*?#\\}`, 'g');
const TAG = /\{[{%]|%\}/;

/** Whether the lines of `place` have no Jinja that could write something else. */
export function isOwnText(place: Place | undefined): place is Place {
  if (place?.source === undefined) return false;
  const lines = linesOf(place.source);
  const text = place.source.slice(
    lines.startOf(place.line),
    lines.startOf((place.endLine ?? place.line) + 1),
  );
  const rest = text.replace(STEADY_TAG, '');
  return !TAG.test(rest) && (place.literal === true || rest !== text);
}

/**
 * `plain`: the file spells all of it out. `straight`: expressions fill in values, but every minion gets the same
 * arguments. `branched`: a tag or an expression may add or leave out whole lines.
 */
export type Make = 'plain' | 'straight' | 'branched';

/** How the block of YAML is written that starts with the key at `place`, such as a state under its ID. */
export function makeOf(place: Place | undefined): Make {
  if (place?.source === undefined) return 'branched';
  const lines = linesOf(place.source);
  const head = lines.line(place.line).replace(STEADY_TAG, '');
  // A key that a macro or a filter wrote has its block elsewhere.
  if (head.includes('{%') || !head.includes(':')) return 'branched';
  const depth = head.search(/\S/);
  let [hasExpression, isAfterTag] = [head.includes('{{'), false];
  for (let number = place.line + 1; number <= lines.count; number++) {
    const line = lines.line(number).replace(STEADY_TAG, (tag) => (tag.startsWith('{#') ? '' : 'x'));
    const content = line.trim();
    if (content === '' || (content.startsWith('#') && !TAG.test(content))) continue;
    if (/^(#\s*)?\{[%#]/.test(content)) {
      if (/^\{%-?\s*include\b|%\}\s*[^\s#{]/.test(content)) return 'branched';
      isAfterTag = true;
      continue;
    }
    const isOutside = line.search(/\S/) <= depth && !content.startsWith('- ');
    if (isOutside && (!content.startsWith('{{') || content.endsWith(':'))) break;
    if (isAfterTag || content.startsWith('{{') || content.includes('{%')) return 'branched';
    hasExpression ||= content.includes('{{');
  }
  return hasExpression ? 'straight' : 'plain';
}
