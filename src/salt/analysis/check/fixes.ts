/** The edit that would mend a finding, where its span spells out a name and its message suggests another. */
import { Message } from '../../../base/message.js';
import { isOneSlip, nearMatches } from '../../../base/near.js';
import { spannedText } from '../../../base/spans.js';
import type { Warning } from '../../context/journal.js';
import { isSaltName } from '../../releases/names.js';
import { TABLES } from '../../releases/tables.js';

export interface Fix {
  /** Takes the place of the finding's span. */
  readonly replacement: string;
  /** The suggestion that it carries out. */
  readonly suggestion: string;
  readonly isSure: boolean;
}

/**
 * A fix is sure if the text is one slip away from just one name, and Salt or Jinja defines that name.
 * The tree's own names are never sure: `user` beside `users` may be a variable that someone forgot to set.
 */
export function fixOf({ code, severity, detail, place }: Warning): Fix | undefined {
  const written = place?.literal ? spannedText(place) : undefined;
  if (!written) return undefined;
  const names = detail.parts.flatMap((part) => (part.kind === 'suggestions' ? part.names : []));
  const options = names.flatMap((name) => {
    const replacement = counterpart(written, String(name));
    return replacement === undefined ? [] : [{ name, replacement }];
  });
  const slips = options.filter(({ replacement }) => isOneSlip(written, replacement));
  // Of two slips, swapped letters are the likelier.
  const swaps = slips.filter(({ replacement }) => lettersOf(replacement) === lettersOf(written));
  const [best] = [...swaps, ...slips, ...options];
  if (!best) return undefined;
  const isMistake =
    severity === 'error' || (code === 'ignored_argument' && isTypo(written, best.replacement));
  const isSure = isMistake && slips.length === 1 && best.name instanceof Message;
  return { replacement: best.replacement, suggestion: String(best.name), isSure };
}

/**
 * That a state ignores an argument is a guess, since it may hand that on. So the name must be one that no state
 * takes, and differ by just one character: `ipaddr` is no typo of `ip_addrs`.
 */
function isTypo(written: string, meant: string): boolean {
  if (Math.abs(written.length - meant.length) > 1) return false;
  return !Object.values(TABLES).some((tables) => isSaltName(tables, written));
}

function lettersOf(name: string): string {
  return [...name].sort().join('');
}

/** What stands for `written` in `suggestion`. A span may be only the module or the function of a dotted name. */
function counterpart(written: string, suggestion: string): string | undefined {
  const parts =
    /^\w+\.\w+$/.test(suggestion) && !written.includes('.') ? suggestion.split('.') : [suggestion];
  if (parts.includes(written)) return undefined;
  return parts.find((part) => isOneSlip(written, part)) ?? nearMatches(written, parts)[0];
}
