/** Failures, warnings, findings and logs, as one list. */
import { computed } from '@preact/signals';
import type { Call, Failure, Problem } from '../../client/index.js';
import { entriesOf, isMapping, Numeral } from '../server/exact.js';
import { mistyped } from './request.js';
import { findings, main } from './results.js';
import { documentAt } from './view.js';

export interface Notice extends Failure {
  readonly severity: 'error' | 'warning' | 'info';
  /** Absent if it has no place. */
  readonly document?: string;
}

const ORDER = ['error', 'warning', 'info'];

/** With the pillar's keys in place of `***`, where they are known. */
export function byKey({ detail, detail_by_key }: Pick<Failure, 'detail' | 'detail_by_key'>): string {
  return detail_by_key ?? detail;
}

function failuresOf(problem: Problem | undefined): (Failure & { severity: Notice['severity'] })[] {
  const all = problem?.errors ?? (problem ? [problem] : []);
  return all.map((failure) => ({
    ...failure,
    severity: failure.code === 'needs_answer' ? 'warning' : 'error',
  }));
}

export const notices = computed((): Notice[] => {
  const typo = mistyped.value.reply;
  if (typo) return [{ ...typo, severity: 'error', code: 'yaml' }];
  const [own, checked] = [main.value.result.value, findings.result.value];
  const reply = own.problem ? undefined : own.reply;
  const check = checked.problem ? undefined : checked.reply;
  const all = [
    ...failuresOf(own.problem ?? (reply && 'fault' in reply ? reply.fault : undefined)),
    ...failuresOf(checked.problem),
    ...(check?.data ?? []),
    ...[reply, check]
      .flatMap((one) => one?.warnings ?? [])
      .map((one) => ({ ...one, severity: 'warning' as const })),
    ...(reply?.logs ?? []).map(({ level, message, ...place }) => ({
      ...place,
      code: `log.${level}`,
      detail: message,
      severity: 'info' as const,
    })),
  ];
  // The render and the check often find the same thing, and the render says more about it.
  const distinct = new Map<string, Notice>();
  for (const one of all) {
    const document = one.file === undefined ? undefined : documentAt(one);
    const key = `${document} ${one.line} ${one.detail}`;
    if (!distinct.has(key)) distinct.set(key, { ...one, detail: byKey(one), document });
  }
  return [...distinct.values()].sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
});

/** The calls that wait for an answer, by how they are written. */
export const unanswered = computed(() => {
  const calls = [main.value.result.value, findings.result.value].flatMap(({ problem, reply }) =>
    problem ? (problem.needs ?? []) : (reply?.asking?.needs ?? []),
  );
  return new Map(calls.map((call) => [labelOf(call), call]));
});

function labelOf({ fun, args, kwargs }: Call): string {
  const named = entriesOf(kwargs).map(([name, value]) => `${name}=${inline(value)}`);
  return `${fun}(${[...args.map(inline), ...named].join(', ')})`;
}

/** A value on one line, as JSON. */
export function inline(value: unknown): string {
  if (value instanceof Numeral) return value.text;
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isMapping(value)) return JSON.stringify(value);
  return `{${entriesOf(value)
    .map(([key, item]) => `${inline(key)}: ${inline(item)}`)
    .join(', ')}}`;
}
