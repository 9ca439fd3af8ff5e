/** Failures, warnings, findings and logs, as one list. */
import { computed } from '@preact/signals';
import type { Failure, FleetFinding, Problem } from '../../client/index.js';
import { labelOf } from '../server/patiently.js';
import { kind, opened, target } from './documents.js';
import { mistyped } from './request.js';
import { findings, main, mapValues, project, rendering } from './results.js';
import { isElsewhere } from './site.js';
import { documentAt } from './view.js';

export interface Notice extends Failure {
  readonly severity: 'error' | 'warning' | 'info';
  /** Absent if it has no place. */
  readonly document?: string;
  /** Whether a request failed with it, rather than reported it. */
  readonly isFailure?: boolean;
}

const ORDER = ['error', 'warning', 'info'];

/** With the pillar's keys in place of `***`, where they are known. */
export function byKey({ detail, detail_by_key }: Pick<Failure, 'detail' | 'detail_by_key'>): string {
  return detail_by_key ?? detail;
}

/**
 * Whether a template or a fragment failed for a variable that its user may give it. It is rendered on its own, so
 * that is no sign of a mistake, unless the check of a real run finds it too.
 */
export function lacksVariable(failure: Failure): boolean {
  const isAlone = ['template', 'map'].includes(kind.value) && !target.value.startsWith('local:');
  const isOwn = [rendering, mapValues].some(({ result }) => result.value.problem === failure);
  // Jinja's own words for a variable, as against a key or an attribute.
  const isVariable = failure.code === 'undefined' && /^'\w+' is undefined/.test(failure.detail);
  const isConfirmed = findings.result.value.reply?.data.some(
    ({ code, file, line }) => code === failure.code && file === failure.file && line === failure.line,
  );
  return isAlone && isOwn && isVariable && failure.root !== 'pillar' && !isConfirmed;
}

function failuresOf(problem: Problem | undefined): Notice[] {
  if (problem && lacksVariable(problem))
    return [
      { ...problem, severity: 'info', detail: `on its own, ${byKey(problem)}`, detail_by_key: undefined },
    ];
  const all = problem?.errors ?? (problem ? [problem] : []);
  return all.map((failure) => ({
    ...failure,
    isFailure: true,
    severity: failure.code === 'needs_answer' ? 'warning' : 'error',
  }));
}

/** Those of the whole project's findings that are in the open document, while that check is shown. */
function projectFindings(): FleetFinding[] {
  return (project.result.value.reply?.data ?? []).filter(
    (finding) => documentAt(finding) === opened.value && !isElsewhere(finding),
  );
}

export const notices = computed((): Notice[] => {
  const typo = mistyped.value;
  if (typo) return [{ ...typo, severity: 'error', code: 'yaml' }];
  const [own, checked] = [main.value.result.value, findings.result.value];
  const reply = own.problem ? undefined : own.reply;
  const check = checked.problem ? undefined : checked.reply;
  const all = [
    ...failuresOf(own.problem ?? (reply && 'fault' in reply ? reply.fault : undefined)),
    ...failuresOf(checked.problem),
    ...(check?.data ?? []),
    ...projectFindings(),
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
  const calls = [main.value.result.value, findings.result.value].flatMap(({ problem, reply }) => {
    const failure = problem ?? (reply && 'fault' in reply ? reply.fault : undefined);
    return (failure ?? reply)?.needs ?? [];
  });
  return new Map(calls.map((call) => [labelOf(call), call]));
});
