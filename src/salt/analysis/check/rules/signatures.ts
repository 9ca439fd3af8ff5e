/** Holds each state to its function's signature, as `verify_data` and `format_call` do. */
import { didYouMean, fact, say, term } from '../../../../base/message.js';
import { isOneSlip, nearMatches } from '../../../../base/near.js';
import { placeOf, textOrNothing } from '../../../files/faults.js';
import type { Signature } from '../../../releases/signature.js';
import { splitName } from '../../../releases/tables.js';
import type { Finding } from '../findings.js';
import type { Rule, Run, State } from './run.js';

/** These have `**kwargs`, but fail on whatever they don't read from there. */
const REJECTING = new Set(['git.latest', 'git.detached', 'git.config_set', 'git.config_unset']);

/** Arguments that a function once took or seems to take, and now ignores, with the one that does their job. */
const IGNORED = new Map<string, Record<string, string>>([
  ['file.managed', { file_mode: 'mode' }],
  ...['cmd.run', 'cmd.wait', 'cmd.script', 'cmd.wait_script'].map(
    (call): [string, Record<string, string>] => [call, { user: 'runas', quiet: 'output_loglevel: quiet' }],
  ),
]);

/** In a state's own hands these are set by the compiler, so nobody means to write them. */
const NOT_WRITTEN = new Set(['state', 'fun', 'prerequired', 'sfun']);

const NAMES = ['name', 'names'];

/** Those of a function's arguments and Salt's keywords that an SLS may give. */
export function writable(names: readonly string[]): string[] {
  return names.filter((name) => !name.startsWith('_') && !NOT_WRITTEN.has(name));
}

export const signatures: Rule = (state, run) => {
  const { call } = state;
  const { known } = run;
  const [module, fun] = splitName(call);
  if (state.isUnseen(call) || known.isDeclared(call)) return [];
  if (!known.has(call)) {
    const { reason, suggestions } = known.absence(call);
    return [
      state.error(
        'unknown_state',
        known.tables.states.has(module) ? 'fun' : 'state',
        say`the state ${fact('callee', call)} ${reason}${didYouMean(suggestions)}`,
      ),
    ];
  }
  const shipped = known.tables.states.get(module);
  const candidates = known.signatures(call);
  if (candidates.length === 0) return [];
  const isCustom = known.isReplaced(call);
  const since = !isCustom && shipped?.deprecated?.[fun];
  return [
    ...(since
      ? [state.warning('deprecated', 'state', say`${term(call)} is deprecated since Salt ${term(since)}`)]
      : []),
    ...missingArguments(state, candidates),
    ...strayArguments(run, state, candidates, isCustom),
  ];
};

function missingArguments(state: State, candidates: readonly Signature[]): Finding[] {
  if (state.keys().some((key) => state.isUnseen(key))) return [];
  return candidates[0].required
    .filter((name) => !state.chunk.has(name) && candidates.every(({ required }) => required.includes(name)))
    .map((name) =>
      state.errorIfSeen(
        'missing_argument',
        'state',
        say`${term(state.call)} needs the argument '${term(name)}'`,
      ),
    );
}

function strayArguments(
  run: Run,
  state: State,
  candidates: readonly Signature[],
  isCustom: boolean,
): Finding[] {
  const { call } = state;
  const { known } = run;
  const [module, fun] = splitName(call);
  const shipped = known.tables.states.get(module);
  const read = shipped?.reads?.[fun] ?? [];
  const lists = [
    ...candidates.map(({ names }) => names),
    known.tables.keywords,
    NAMES,
    REJECTING.has(call) ? read : [],
  ];
  const strays = state
    .keys()
    .filter((key) => !lists.some((names) => names.includes(key)) && !state.isUnseen(key));
  if (strays.length === 0) return [];
  const taken = lists.flat();
  // An argument that is given too, or that an earlier typo stands for, is not the one that was meant.
  // A requisite may well be repeated.
  const isOpen = (name: string, key: string): boolean => {
    const firstSlip = strays.find((other) => isOneSlip(other, name)) ?? key;
    return (!placeOf(state.chunk, name) && firstSlip === key) || known.tables.keywords.includes(name);
  };
  if (!candidates.some(({ kwargs }) => kwargs !== undefined) || (REJECTING.has(call) && !isCustom)) {
    return strays.map((key) => {
      const meant = nearMatches(key, writable(taken), 2).filter((name) => isOpen(name, key));
      const detail = say`${term(call)} takes no argument '${key}'${didYouMean(meant.map(term))}`;
      return REJECTING.has(call)
        ? state.errorIfRun('unknown_argument', key, detail)
        : state.error('unknown_argument', key, detail);
    });
  }
  const onWatch = known.tables
    .parsedSignaturesOf('states', `${module}.mod_watch`)
    .flatMap(({ names }) => names);
  const real = writable([...taken, ...onWatch, ...read]);
  const isUsed = (key: string): boolean =>
    real.includes(key) ||
    Boolean(shipped?.extras?.includes(key) || shipped?.lookalikes?.[fun]?.includes(key)) ||
    known.custom(module).some(({ strings }) => strings.includes(key));
  return strays.flatMap((key) => {
    const instead = IGNORED.get(call);
    const replacement = instead && !isCustom && Object.hasOwn(instead, key) ? instead[key] : undefined;
    if (!replacement && isUsed(key)) return [];
    const near = replacement ? [replacement] : real.filter((name) => isOneSlip(key, name));
    const meant = near.filter((name) => isOpen(name, key));
    if (meant.length === 0 || isTemplateVariable(run, state, key)) return [];
    const detail = say`${term(call)} ignores the argument '${key}'${didYouMean([...new Set(meant)].map(term))}`;
    return [state.warning('ignored_argument', key, detail)];
  });
}

/** A template gets the state's extra arguments as variables. */
function isTemplateVariable({ files }: Run, state: State, key: string): boolean {
  if (!state.isSet('template')) return false;
  return (files.get(state.chunk) ?? []).some(
    ({ file }) => file.file && textOrNothing(file.file).split(/\W+/).includes(key),
  );
}
