/** Why it may mean nothing that a selector found no further state. */
import { didYouMean, say } from '../../../base/message.js';
import { BlindSpots } from '../../../salt/analysis/check/blind-spots.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import { isGlob } from '../../../salt/files/globs.js';
import { findSls } from '../../../salt/files/sls.js';
import { knownStates } from '../../../salt/functions/known.js';
import type { Visit } from '../../../salt/states/visits.js';
import { Dict } from '../../../semantics/values/dict.js';
import { textOf } from '../../../semantics/values/types.js';
import type { Subject } from '../subject.js';
import type { Mismatch } from './kind.js';
import { type Selector, spelled } from './selectors.js';

/** A line that a macro or another file fills, with any states. */
const OPAQUE = /^ {0,2}\{\{.*\}\}\s*$|\{%[-+]?\s*(include|call)\b/m;

function fieldOf(selector: Selector, key: string): string | undefined {
  return selector instanceof Dict ? textOf(selector.get(key)) : undefined;
}

/** Says so if a state that `selector` means may hide in what was not seen. */
export function mayHide(subject: Subject, selector: Selector, key: string): Mismatch[] {
  const target =
    typeof selector === 'string' ? selector : (fieldOf(selector, 'id') ?? fieldOf(selector, 'name') ?? '*');
  const [module = 'id'] = fieldOf(selector, 'function')?.match(/^\w+(?=\.)/) ?? [];
  if (subject.takesUnseen || !mayDeclare(subject, module, target)) return [];
  const what = `which states match ${spelled(selector)}`;
  const branch = subject.branch();
  if (branch) return [{ ...subject.doubt(what, branch), key }];
  const unseen = subject.run.visits.find(({ rendered }) => !rendered)?.file;
  const why = unseen ? `${unseen.path} is not rendered` : subject.advice;
  return [{ key, detail: `${what} is not known: ${why}`, isDoubt: true }];
}

/** The check's blind spots serve to spare false errors, and are too few to prove that a state is absent. */
function mayDeclare({ session, run }: Subject, module: string, target: string): boolean {
  const { journal, trace } = session;
  const branches = journal.warnings.flatMap(({ code, place }) => (code === 'unknown_branch' && place) || []);
  const branched = new Set(branches.map(({ file }) => file));
  const importers = new Set(trace?.imported.filter(({ file }) => branched.has(file)).map(({ by }) => by));
  const isPillarUnsure = branches.some(({ inPillar }) => inPillar);
  // Any of their conditions may rest on what a map or the pillar made of an unknown value.
  const followsBranch = ({ file }: Visit): boolean => isPillarUnsure || importers.has(file?.path ?? '');
  const followers = run.visits.filter(followsBranch).map((visit) => ({ ...visit, rendered: false }));
  const missing = { code: 'missing_requisite', severity: 'error', detail: say`` } as const;
  const spots = [run.blind, new BlindSpots(followers, [], journal)];
  if (spots.some((blind) => blind.weigh(missing, module, target)[0]?.severity !== 'error')) return true;
  return run.visits
    .filter((visit) => !visit.rendered || followsBranch(visit) || branched.has(visit.file?.path ?? ''))
    .some(({ file }) => file && mentions(textOrNothing(file), module, target));
}

function mentions(text: string, module: string, target: string): boolean {
  const hasModule = module === 'id' || new RegExp(`(^|[\\s{])${module}[.:]`).test(text);
  return (
    OPAQUE.test(text) || (hasModule && target.split(/\[.*?\]|[*?]/).every((part) => text.includes(part)))
  );
}

/** A selector with a slip in it finds nothing, whatever the states are. */
export function slipIn({ session }: Subject, selector: Selector): Mismatch[] {
  const [call, sls] = [fieldOf(selector, 'function'), fieldOf(selector, 'sls')];
  const known = knownStates(session);
  if (call !== undefined && !isGlob(call) && !known.has(call)) {
    const { reason, suggestions } = known.absence(call);
    return [
      { key: 'state', detail: String(say`the state function ${call} ${reason}${didYouMean(suggestions)}`) },
    ];
  }
  const isThere = (name: string): boolean =>
    session.saltenvs().some((saltenv) => findSls(session.requireTree(saltenv), name));
  if (sls !== undefined && !isGlob(sls) && !isThere(sls))
    return [{ key: 'state', detail: `there is no SLS '${sls}'` }];
  return [];
}
