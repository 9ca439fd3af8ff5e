/** What differs between a minion's renders under two releases. */
import { encodeReply } from '../../../semantics/json/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { Redactor } from '../../data/masking/redactor.js';
import type { Site } from '../../files/site.js';
import type { Release } from '../../releases/release.js';
import { compareSides } from '../diff/compare.js';
import { errorsOf } from '../diff/failures.js';
import type { PlannedState } from '../diff/planned.js';
import type { Side } from '../diff/side.js';
import { movesBetween, type Run, type Step } from './order.js';

/** In the order in which they are shown. */
export const KINDS = ['fails', 'gone', 'differs', 'order', 'warns'] as const;
export type Kind = (typeof KINDS)[number];

export interface Effect {
  readonly kind: Kind;
  /** What it is about, and all that it says. Neither is masked. */
  readonly subject: string;
  readonly whole: string;
  /** As it may be shown. */
  readonly fields: Dict;
}

/** A minion under one release. */
export interface Setting {
  readonly release: Release;
  readonly read: () => Dict;
  readonly site: Site;
}

const SHOWN = ['code', 'detail', 'detail_by_key', 'root', 'file', 'line'];

/** `finding` is an error of a render, or a finding of the check. Its words may name the release, so its place stands for it. */
export function effectOf(kind: Kind, finding: Dict): Effect {
  const place = ['root', 'file', 'line'].map((field) => finding.get(field) ?? '').join(':');
  const subject = finding.has('line') ? place : `${place}:${finding.get('code')}`;
  const fields = Dict.from(finding.entries().filter(([field]) => SHOWN.includes(field as string)));
  return { kind, subject, whole: subject, fields };
}

/** What stops rendering, and what renders differently. `runs` give the places, the new one first. */
export function renderEffects(
  sides: readonly Side[],
  releases: readonly Release[],
  runs: readonly Run[],
  showPillar: boolean,
): Effect[] {
  const [from, to] = sides.map((side) => levelled(side, releases));
  const real = compareSides(from, to, true);
  if (!real) return [];
  const shown = (!showPillar && real.changes.length > 0 && compareSides(from, to, false)) || real;
  const errors = real.outcome === 'newly_fails' ? errorsOf(real.error) : [];
  const changes = real.changes.flatMap((change, index): Effect[] => {
    const broken = (change.get('files') as Dict[]).flatMap((file) => (file.get('error') as Dict) ?? []);
    if (broken.length > 0) return broken.map((error) => effectOf('fails', error));
    const [id, state, name] = ['id', 'state', 'name'].map((field) => String(change.get(field)));
    const step = runs
      .flatMap(({ steps }) => steps)
      .find((one) => one.id === id && state.startsWith(`${one.module}.`));
    const [argument] = (change.get('arguments') as Dict[]).map(
      (one) => String(one.get('name')).split(':')[0],
    );
    const masked = shown.changes[index];
    const [detail, byKey] = [masked, masked.get('by_key') as Dict | undefined].map(
      (form) => form && `the state '${form.get('id')}' is ${form.get('kind')}`,
    );
    const fields = Dict.of({ detail, detail_by_key: byKey === detail ? undefined : byKey })
      .update(step?.place(argument) ?? new Dict())
      .set('change', masked);
    return [{ kind: 'differs', subject: `${id} ${state} ${name}`, whole: encodeReply(change), fields }];
  });
  return [...errors.map((error) => effectOf('fails', error)), ...changes];
}

export function orderEffects(from: Run, to: Run, sides: readonly Side[], showPillar: boolean): Effect[] {
  const redactor = new Redactor(showPillar ? [] : sides.flatMap(({ hidden }) => hidden ?? []));
  return movesBetween(from, to).map(({ step, now, other, shared }) => {
    const shown = (form: Redactor, text: string, { where }: Step): string =>
      form.text(text, { side: sides.at(1)?.hidden, ...where });
    const [detail, byKey] = redactor.both((form) => {
      const [own, others] = [step, other].map((one) => shown(form, one.label, one));
      return `'${own}' now runs ${now} '${others}', and ran ${now === 'before' ? 'after' : 'before'} it`;
    });
    return {
      kind: 'order',
      subject: step.tag,
      whole: step.tag,
      fields: Dict.of({
        detail,
        detail_by_key: byKey,
        both_touch: shared && `the ${shared.kind} ${shown(redactor, shared.name, step)}`,
      }).update(step.place()),
    };
  });
}

/** Without what only the compilers spell differently: `prerequired`, and a `watch` that can only be a `require`. */
function levelled(side: Side, releases: readonly Release[]): Side {
  const level = (state: PlannedState): PlannedState => {
    const isDeaf =
      (state.args.has('watch') || state.args.has('watch_any')) &&
      releases.some(
        (one) => one.ordersByRequisites && !one.tables.has('states', `${state.module}.mod_watch`),
      );
    if (!isDeaf && !state.args.has('prerequired')) return state;
    const args = state.args.copy();
    args.delete('prerequired');
    for (const ending of isDeaf ? ['', '_any'] : []) {
      const items = [`require${ending}`, `watch${ending}`].flatMap((key) => itemsOf(args.get(key)) ?? []);
      args.delete(`watch${ending}`);
      if (items.length > 0) args.set(`require${ending}`, items);
    }
    return { ...state, args };
  };
  return {
    ...side,
    states: side.states.map(level),
    unsealed: side.unsealed && levelled(side.unsealed, releases),
  };
}
