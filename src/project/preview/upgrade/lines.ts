/** An upgrade's reply in words. */

import { KINDS, type Kind } from '../../../salt/operations/upgrade/effects.js';
import type { Dict } from '../../../semantics/values/dict.js';
import { counted, listed, placeIn, someOf, visible } from '../../../service/wording.js';
import { gapsInSummary, type Section } from '../account-lines.js';
import { changeLines, notComparedLines } from '../diff/lines.js';
import { commentOf, inline } from '../diff/markdown.js';

const HEADINGS: Record<Kind, string> = {
  fails: 'What fails',
  gone: 'Which modules are gone',
  differs: 'What renders differently',
  order: 'Which states change their order',
  warns: 'New warnings',
};

const COUNTS: Record<Kind | 'unaffected', string> = {
  fails: 'with new failures',
  gone: 'using modules that are gone',
  differs: 'rendering differently',
  order: 'in another order',
  warns: 'with new warnings',
  unaffected: 'unaffected',
};

const MOST_NAMED_MINIONS = 5;

export function upgradeSections(reply: Dict): Section[] {
  return KINDS.flatMap((kind) => {
    const effects = listed(reply, 'data').filter((effect) => effect.get('kind') === kind);
    return effects.length > 0
      ? [{ heading: `${HEADINGS[kind]} (${effects.length})`, lines: effects.flatMap(effectLines) }]
      : [];
  });
}

function effectLines(effect: Dict, index: number): string[] {
  const [place, change, minions] = [placeIn(effect), effect.get('change'), effect.get('minions') as string[]];
  return [
    ...(index > 0 ? [''] : []),
    `${place && `${place}: `}${effect.get('detail')}`,
    ...(effect.has('cause') ? [`  cause: ${effect.get('cause')}`] : []),
    `  on ${counted(minions.length, 'minion')}: ${someOf(minions, MOST_NAMED_MINIONS)}`,
    ...(change ? changeLines(change as Dict) : []),
  ].map(visible);
}

/** What was not seen, and then the counts. `quote` is given each id. */
export function upgradeSummary(reply: Dict, quote?: (id: string) => string): string[] {
  const summary = reply.get('summary') as Dict;
  const parts = Object.entries(COUNTS).flatMap(([field, words]) =>
    summary.get(field) ? `${summary.get(field)} ${words}` : [],
  );
  const partial = (reply.get('coverage') as Dict).get('in_part') as string[];
  return [
    ...notComparedLines(reply, quote),
    ...(partial.length > 0
      ? [`Files that fail already hide a part of ${someOf(partial, MOST_NAMED_MINIONS, quote)}.`]
      : []),
    `${counted(summary.get('minions') as number, 'minion')}: ${parts.join(', ') || 'none was seen whole'}${gapsInSummary(reply)}.`,
  ];
}

export function upgradeMarkdown(reply: Dict): string {
  return commentOf('Salt upgrade', upgradeSummary(reply, inline), upgradeSections(reply), reply);
}
