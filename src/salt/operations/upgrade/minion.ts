/**
 * What another release of Salt does to one minion. effects.ts compares its renders as a diff does, order.ts the order
 * of its states, and findings.ts its checks. The cause of each is found by trying the releases' differences one by one.
 */

import { withLimits } from '../../../base/limits.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import { type FileRead, notingReads } from '../../files/reads.js';
import type { Site } from '../../files/site.js';
import { differencesBetween } from '../../releases/differences.js';
import type { Release } from '../../releases/release.js';
import { unwatchedRelease, wasRead } from '../../releases/watched.js';
import { Session } from '../../session/session.js';
import { countCompared } from '../diff/compare.js';
import type { Edit } from '../diff/edits.js';
import { errorsOf } from '../diff/failures.js';
import { unplacedIn } from '../diff/planned.js';
import { compileSide, compileSides, type Side } from '../diff/side.js';
import { upgradeVerdicts, type Verdicts } from '../diff/verdicts.js';
import { type Effect, orderEffects, renderEffects, type Setting } from './effects.js';
import { checkEffects, goneExtPillars } from './findings.js';
import { type Run, runOf } from './order.js';

export interface Upgraded {
  readonly effects: readonly Effect[];
  /** How many states were compared. */
  readonly compared: number;
  /** The errors that both releases have. What they hide was not compared. */
  readonly standing: readonly Dict[];
  readonly warnings: readonly Dict[];
  readonly verdicts: Verdicts;
}

/** The requests name their profiles. Fails with a Fault if they are at fault, and not the roots. */
export function upgradeMinion(
  readFrom: () => Dict,
  readTo: () => Dict,
  site: Site,
  showPillar: boolean,
  files: readonly Edit[],
): Upgraded {
  const [from, to] = [readFrom, readTo].map((read) => settingOf(read, site));
  const releases = [from.release, to.release];
  const reads = new Set<FileRead>();
  const sides = notingReads(reads, () => compileSides(from.read, to.read, [site, site]));
  const [before, after] = [from, to].map(({ read }, index) =>
    withLimits(site.limits, () => runOf(sides[index], () => compileSide(read, site, 'again'))),
  );
  const seen = [
    ...checkEffects(from, to, after.refusals),
    ...goneExtPillars(from, to),
    ...renderEffects(sides, releases, [after, before], showPillar),
    // A run that is refused has no order.
    ...(after.refusals.length > 0 && sides[1].problem ? [] : orderEffects(before, after, sides, showPillar)),
  ];
  // The check and the render often meet the same fault.
  const failing = new Set<string>();
  const effects = seen.filter(
    ({ kind, subject }) => kind !== 'fails' || failing.size < failing.add(subject).size,
  );
  addCauses(effects, from, to, sides[0], before);
  const affected = new Set(effects.map(({ fields }) => `${fields.get('root')} ${fields.get('file')}`));
  return {
    effects,
    verdicts: upgradeVerdicts(files, sides, reads, affected),
    compared: countCompared(...sides),
    standing: sides[1].problem ? errorsOf(sides[0].problem) : [],
    warnings: sides[1].warnings(),
  };
}

/** A release that is asked for by name also sets the grains that name it. */
function settingOf(read: () => Dict, site: Site): Setting {
  const { release, request } = new Session(site, read, 'plain');
  return { release, site, read: request.profile === 'minion' ? read : () => withVersion(read(), release) };
}

function withVersion(request: Dict, release: Release): Dict {
  const grains = (request.get('grains') as Dict | undefined) ?? new Dict();
  for (const name of ['saltversion', 'saltversioninfo'])
    grains.set(name, deepCopy(release.grains.get(name) ?? null));
  return request.set('grains', grains);
}

/** The old release with each difference alone, less those in a field that its runs so far have never read. */
function trialsOf(from: Setting, to: Setting): { cause: string; setting: Setting }[] {
  const differences = differencesBetween(unwatchedRelease(from.release), unwatchedRelease(to.release));
  return [
    ...differences
      .filter(({ field }) => wasRead(from.release, field))
      .map(({ cause, release }) => ({
        cause,
        setting: { ...from, release, site: { ...from.site, release } },
      })),
    {
      cause: `the tree reads the grain saltversion or saltversioninfo, which then names Salt ${to.release.name}`,
      setting: { ...from, read: () => withVersion(from.read(), to.release) },
    },
  ];
}

const VARIES = 'the tree gives another result on each run, under any release';

/** A difference is a cause if the old release shows the effect with that difference alone. */
function addCauses(effects: readonly Effect[], from: Setting, to: Setting, given: Side, run: Run): void {
  let open = effects.filter(({ kind, fields }) => kind !== 'gone' && !fields.has('cause'));
  if (open.length === 0) return;
  // Errors are told apart by their places.
  const isRendered = open.some(({ kind }) => kind === 'fails' || kind === 'differs');
  const mode = isRendered ? 'again' : 'plain';
  const isUnplaced = isRendered && unplacedIn(given.states).length > 0;
  const side = isUnplaced ? compileSide(from.read, from.site, mode) : given;
  const control = given.mayVary ? [{ cause: VARIES, setting: from }] : [];
  for (const { cause, setting } of [...control, ...trialsOf(from, to)]) {
    const wants = (...kinds: string[]): boolean => open.some(({ kind }) => kinds.includes(kind));
    const { release, read, site } = setting;
    const tried = wants('fails', 'differs', 'order') && compileSide(read, site, mode);
    const found = [
      ...(tried && wants('fails', 'differs')
        ? renderEffects([{ ...side, unsealed: undefined }, tried], [from.release, release], [], true)
        : []),
      ...(tried && wants('order')
        ? orderEffects(
            run,
            withLimits(site.limits, () => runOf(tried)),
            [],
            true,
          )
        : []),
      ...(open.some(isOfTheRun) ? checkEffects(from, setting, []) : []),
    ];
    const wholes = new Map(found.map(({ kind, subject, whole }) => [`${kind} ${subject}`, whole]));
    open = open.filter(({ kind, subject, whole, fields }) => {
      const shown = wholes.get(`${kind} ${subject}`);
      if (shown !== undefined)
        fields.set('cause', fields.has('cause') ? `${fields.get('cause')}; ${cause}` : cause);
      return cause === VARIES ? shown === undefined : shown !== whole;
    });
  }
}

const OF_THE_RUN: readonly unknown[] = ['missing_requisite', 'requisite_cycle', 'masked_pillar', 'bad_slot'];

/** Whether only the check sees it. */
function isOfTheRun({ fields }: Effect): boolean {
  return OF_THE_RUN.includes(fields.get('code'));
}
