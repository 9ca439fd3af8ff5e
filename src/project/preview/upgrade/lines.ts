/** An upgrade's reply in words. */

import { groupBy } from '../../../base/groups.js';
import { KINDS, type Kind } from '../../../salt/operations/upgrade/effects.js';
import { counted, placeOf, someOf, visible } from '../../../service/wording.js';
import { gapsInSummary, type Section, type Titles } from '../account-lines.js';
import { changeLines, notComparedLines } from '../diff/lines.js';
import { commentOf, inline } from '../diff/markdown.js';
import type { Effect, UpgradeReply } from '../reply.js';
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

export function upgradeSections(reply: UpgradeReply): Section[] {
  return KINDS.flatMap((kind) => {
    const effects = reply.data.filter((effect) => effect.kind === kind);
    const groups = groupBy(effects, (effect) => groupOf(effect) ?? effect);
    const blocks = [...groups].map(([key, group]) => {
      if (typeof key !== 'string') return effectLines(key);
      return kind === 'gone' ? moduleLines(key, group) : causeLines(key, group);
    });
    const lines = blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)).map(visible);
    const count = kind === 'gone' ? groups.size : effects.length;
    return count > 0 ? [{ heading: `${HEADINGS[kind]} (${count})`, lines }] : [];
  });
}

function effectLines(effect: Effect): string[] {
  const { cause, change } = effect;
  return [
    titleOf(effect),
    ...(cause ? [`  cause: ${cause}`] : []),
    minionsLine([effect]),
    ...(change ? changeLines(change) : []),
  ];
}

function titleOf(effect: Effect): string {
  const [place, shared] = [placeOf(effect), effect.both_touch];
  return `${place && `${place}: `}${effect.detail_by_key ?? effect.detail}${shared ? `; both touch ${shared}` : ''}`;
}

function minionsLine(effects: readonly Effect[]): string {
  const minions = [...new Set(effects.flatMap((effect) => effect.minions))];
  return `  on ${counted(minions.length, 'minion')}: ${someOf(minions, MOST_NAMED_MINIONS)}`;
}

/** The first use says it all, so the others are only named. */
function moduleLines(module: string, effects: readonly Effect[]): string[] {
  const [{ extension }] = effects;
  const places = [...new Set(effects.map(placeOf))];
  return [
    `${module}${extension ? `: install ${extension}` : ''}`,
    `  ${titleOf(effects[0])}`,
    ...(places.length > 1 ? [`  also at ${someOf(places.slice(1), MOST_NAMED_PLACES)}`] : []),
    minionsLine(effects),
  ];
}

function causeLines(cause: string, effects: readonly Effect[]): string[] {
  return [
    `cause: ${cause}`,
    ...effects.flatMap((effect) => [`  ${titleOf(effect)}`, `  ${minionsLine([effect])}`]),
  ];
}

/** What was not seen, and then the counts. `quote` is given each id. */
export function upgradeSummary(reply: UpgradeReply, quote?: (id: string) => string): string[] {
  const summary: Record<string, number> = reply.summary;
  const parts = Object.entries(COUNTS).flatMap(([field, words]) =>
    summary[field] ? `${summary[field]} ${words}` : [],
  );
  const partial = reply.coverage.in_part;
  return [
    ...notComparedLines(reply, quote),
    ...(partial.length > 0
      ? [`Files that fail already hide a part of ${someOf(partial, MOST_NAMED_MINIONS, quote)}.`]
      : []),
    `${counted(summary.minions, 'minion')}: ${parts.join(', ') || 'none was seen whole'}${gapsInSummary(reply)}.`,
  ];
}

export function upgradeMarkdown(reply: UpgradeReply): string {
  return commentOf(
    'Salt upgrade',
    upgradeSummary(reply, inline),
    upgradeSections(reply),
    reply,
    UPGRADE_TITLES,
  );
}
