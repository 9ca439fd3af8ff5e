/** An upgrade's reply in words. */

import { KINDS, type Kind } from '../../../salt/operations/upgrade/effects.js';
import type { Dict } from '../../../semantics/values/dict.js';
import { counted, listed, placeIn, someOf, visible } from '../../../service/wording.js';
import { gapsInSummary, type Section, type Titles } from '../account-lines.js';
import { changeLines, notComparedLines } from '../diff/lines.js';
import { commentOf, inline } from '../diff/markdown.js';
import { groupOf } from './report.js';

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

const MOST_NAMED_PLACES = 5;

export const UPGRADE_TITLES: Titles = {
  shown: 'Files with an effect',
  unreached: 'Files with no effect on a compared minion',
  not_compared: 'Not compared',
};

export function upgradeSections(reply: Dict): Section[] {
  return KINDS.flatMap((kind) => {
    const effects = listed(reply, 'data').filter((effect) => effect.get('kind') === kind);
    const groups = new Map<string | Dict, Dict[]>();
    for (const effect of effects) {
      const key = groupOf(kind, effect) ?? effect;
      groups.get(key)?.push(effect) ?? groups.set(key, [effect]);
    }
    const blocks = [...groups].map(([key, group]) => {
      if (typeof key !== 'string') return effectLines(key);
      return kind === 'gone' ? moduleLines(key, group) : causeLines(key, group);
    });
    const lines = blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)).map(visible);
    const count = kind === 'gone' ? groups.size : effects.length;
    return count > 0 ? [{ heading: `${HEADINGS[kind]} (${count})`, lines }] : [];
  });
}

function effectLines(effect: Dict): string[] {
  const change = effect.get('change');
  return [
    titleOf(effect),
    ...(effect.has('cause') ? [`  cause: ${effect.get('cause')}`] : []),
    minionsLine([effect]),
    ...(change ? changeLines(change as Dict) : []),
  ];
}

function titleOf(effect: Dict): string {
  const [place, shared] = [placeIn(effect), effect.get('both_touch')];
  return `${place && `${place}: `}${effect.get('detail')}${shared ? `; both touch ${shared}` : ''}`;
}

function minionsLine(effects: readonly Dict[]): string {
  const minions = [...new Set(effects.flatMap((effect) => effect.get('minions') as string[]))];
  return `  on ${counted(minions.length, 'minion')}: ${someOf(minions, MOST_NAMED_MINIONS)}`;
}

/** The first use says it all, so the others are only named. */
function moduleLines(module: string, effects: readonly Dict[]): string[] {
  const extension = effects[0].get('extension');
  const places = [...new Set(effects.map(placeIn))];
  return [
    `${module}${extension ? `: install ${extension}` : ''}`,
    `  ${titleOf(effects[0])}`,
    ...(places.length > 1 ? [`  also at ${someOf(places.slice(1), MOST_NAMED_PLACES)}`] : []),
    minionsLine(effects),
  ];
}

function causeLines(cause: string, effects: readonly Dict[]): string[] {
  return [
    `cause: ${cause}`,
    ...effects.flatMap((effect) => [`  ${titleOf(effect)}`, `  ${minionsLine([effect])}`]),
  ];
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
  return commentOf(
    'Salt upgrade',
    upgradeSummary(reply, inline),
    upgradeSections(reply),
    reply,
    UPGRADE_TITLES,
  );
}
