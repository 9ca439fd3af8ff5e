/** What `/check` finds under the new release and not under the old one. */

import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { placeFields } from '../../context/places.js';
import { extensionOf } from '../../releases/tables.js';
import type { Session } from '../../session/session.js';
import { check, inspect, replied } from '../check.js';
import { perform } from '../perform.js';
import { type Effect, effectOf, type Setting } from './effects.js';

const OF_ABSENCE: readonly unknown[] = ['unknown_state', 'unknown_function'];

/** Only those that `isShown` picks, by their code, severity and place, get their words. Masking those takes time. */
function findingsIn({ read, site }: Setting, isShown: (finding: Dict) => boolean): Dict[] {
  const run = (session: Session, { sls }: { sls?: string[] }): Dict[] => {
    const { findings } = inspect(session, sls, undefined, true);
    session.journal.warnings.length = 0;
    return findings.map((finding) => {
      const bare = Dict.of({ code: finding.code, severity: finding.severity, ...placeFields(finding.place) });
      return isShown(bare) ? replied(session, finding) : bare;
    });
  };
  const outcome = perform({ ...check, run }, read, site);
  if (outcome.fault?.code === 'limit') throw outcome.fault;
  return outcome.fault ? [outcome.problem.copy().set('severity', 'error')] : outcome.value;
}

/** `refusals` are new wherever the check finds them too, since the old release failed only that state. */
export function checkEffects(from: Setting, to: Setting, refusals: readonly Dict[]): Effect[] {
  const keyOf = (finding: Dict): string => `${finding.get('code')} ${effectOf('fails', finding).subject}`;
  const rate = (finding: Dict): string => `${finding.get('severity')} ${keyOf(finding)}`;
  const known = new Set(findingsIn(from, () => false).map(rate));
  const refused = new Set(from.release.ordersByRequisites ? [] : refusals.map(keyOf));
  const isNew = (finding: Dict): boolean => refused.has(keyOf(finding)) || !known.has(rate(finding));
  return [...findingsIn(to, isNew), ...answeredButGone(from, to)].filter(isNew).map((finding) => {
    if (OF_ABSENCE.includes(finding.get('code'))) return goneEffect(finding);
    if (finding.get('code') === 'masked_pillar') return effectOf('differs', finding);
    const effect = effectOf(finding.get('severity') === 'error' ? 'fails' : 'warns', finding);
    if (refused.has(keyOf(finding)))
      effect.fields.set(
        'cause',
        `Salt ${to.release.name} runs no state at all if a requisite is missing or circular`,
      );
    return effect;
  });
}

function goneEffect(finding: Dict): Effect {
  const effect = effectOf('gone', finding);
  const module = finding.get('module') as string | undefined;
  effect.fields.update(Dict.of({ module, extension: module && extensionOf(module) }));
  return effect;
}

/** The kinds of `ext_pillar` in the config that the new release lacks. Salt only logs that, and the pillar lacks their data. */
export function goneExtPillars(from: Setting, { release, site }: Setting): Effect[] {
  const declared = itemsOf(site.opts.get('saltern_modules')) ?? [];
  return site.snapshot.extPillar
    .filter(
      ({ name }) => release.lacksExtPillars.includes(name) && !from.release.lacksExtPillars.includes(name),
    )
    .filter(
      ({ name }) =>
        !declared.includes(name) && !site.snapshot.fileRoots.tree('base')?.file(`_pillar/${name}.py`),
    )
    .map(({ name }) => {
      const detail = `the config's ext_pillar ${name} is not in Salt ${release.name}, which goes on without its data; if the master will have it, list it in saltern.modules`;
      return goneEffect(Dict.of({ code: 'unknown_ext_pillar', detail, module: name }));
    });
}

/** A function with an answer counts as present, but that answer came from the old release. */
function answeredButGone(from: Setting, to: Setting): Dict[] {
  const stays = (answer: Dict): boolean => {
    const [had, has] = [from, to].map(({ release }) =>
      release.tables.has('modules', String(answer.get('fun'))),
    );
    return has || !had;
  };
  const [own, shared] = [(itemsOf(to.read().get('answers')) ?? []) as Dict[], to.site.answers ?? []];
  if ([...own, ...shared].every(stays)) return [];
  const isGone = (finding: Dict): boolean => finding.get('code') === 'unknown_function';
  const without: Setting = {
    ...to,
    read: () =>
      to.read().set(
        'answers',
        (itemsOf(to.read().get('answers')) ?? []).filter((one) => stays(one as Dict)),
      ),
    site: { ...to.site, answers: shared.filter(stays), store: undefined },
  };
  return findingsIn(without, isGone).filter(isGone);
}
