import { limits, overLimit, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { split } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf } from '../../semantics/values/types.js';
import type { Subject } from './target.js';

export const OPERATORS: ReadonlySet<string> = new Set(['and', 'or', 'not', '(', ')']);

/** The words of a compound target that a nodegroup stands for, as `nodegroup_comp` gives them. */
export function expandNodegroup(subject: Subject, name: string, within: readonly string[] = []): string[] {
  if (within.length > limits().recursion) throw overLimit('recursion', say`nodegroups are nested too deeply`);
  const groups = subject.minion.opts.get('nodegroups');
  const group = groups instanceof Dict ? groups.get(name) : undefined;
  const words = typeof group === 'string' ? split(group) : itemsOf(group)?.map((word) => str(word));
  if (words === undefined || within.includes(name)) {
    subject.complain?.(
      say`the nodegroup '${name}' ${words ? say`contains itself` : say`is not in the configuration`}`,
    );
    return [];
  }
  if (words.every(isMinionName)) {
    return [`${words.some((word) => /[()[\]{}\\?]/.test(word)) ? 'E' : 'L'}@${words.join(',')}`];
  }
  // Salt leaves the brackets off here, so `not N@group` negates only the group's first word.
  if (within.length === 0 && !words.some(isNodegroup)) return words;
  const expanded = words.flatMap((word) =>
    isNodegroup(word) ? expandNodegroup(subject, word.slice(2), [...within, name]) : word,
  );
  spend(expanded.length);
  return expanded.length > 0 ? ['(', ...expanded, ')'] : [];
}

function isNodegroup(word: string): boolean {
  return word.length > 2 && word.startsWith('N@');
}

function isMinionName(word: string): boolean {
  return !OPERATORS.has(word) && !/\*|^[A-Z]@/.test(word);
}
