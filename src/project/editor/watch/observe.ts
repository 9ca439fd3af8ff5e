/**
 * One file, as one minion's renders saw it. It is made in a render process, and kept there until something changes.
 *
 *   sights.ts   gathers the value of each expression, as a sketch.ts
 *   veils.ts    masks them when they are shown
 */
import { LRUCache } from 'lru-cache';
import type { Fault } from '../../../base/fault.js';
import { withLimits } from '../../../base/limits.js';
import type { MaskLevel } from '../../../base/mask-level.js';
import { checkFiles } from '../../../salt/analysis/check/files.js';
import { findingFrom } from '../../../salt/analysis/check/findings.js';
import { UNKNOWN } from '../../../salt/analysis/forced/environment.js';
import { mapJob, slsJob, templateJob } from '../../../salt/context/jobs.js';
import type { Warning as Noted } from '../../../salt/context/journal.js';
import { Reach } from '../../../salt/context/reached.js';
import type { Job } from '../../../salt/context/renderer.js';
import { Faults } from '../../../salt/files/faults.js';
import { findSls, requireFile } from '../../../salt/files/sls.js';
import { findingOf } from '../../../salt/operations/problem.js';
import { targetOf } from '../../../salt/operations/render.js';
import { TARGET_FIELDS } from '../../../salt/operations/request-fields.js';
import { type Input, readerOf } from '../../../salt/operations/schema.js';
import type { ProfileName } from '../../../salt/releases/profiles.js';
import { renderersFor } from '../../../salt/renderers/pipe.js';
import type { Session } from '../../../salt/session/session.js';
import { lower, requestedMatches } from '../../../salt/states/compile.js';
import { mayRender } from '../../../salt/states/managed.js';
import { HighState } from '../../../salt/states/render.js';
import { highstateMatches } from '../../../salt/top/kept.js';
import { loadTop } from '../../../salt/top/matches.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { toPlain } from '../../../semantics/values/plain.js';
import { PySet } from '../../../semantics/values/set.js';
import { textOf } from '../../../semantics/values/types.js';
import type { Host } from '../../../service/host.js';
import { unpack } from '../../../service/pack.js';
import type { Warning } from '../../check/report.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import type { FileQuestion, Reader, RootFile, Through } from '../question.js';
import { Sights } from './sights.js';
import { Veils } from './veils.js';

/** What a task needs of a FileQuestion. */
export interface Subject extends RootFile {
  readonly view: View;
  readonly mask: MaskLevel;
}

export interface Observation {
  readonly session: Session;
  readonly sights: Sights;
  readonly veils: Veils;
  /** What failed, not yet masked. */
  readonly faults: readonly Fault[];
  /** What could not be seen, not yet masked. */
  readonly warnings: readonly Noted[];
  /** Why the file's own render gave no text, if that is known. */
  readonly problem?: string;
}

/** A run that was refused or passed a limit has only the problem. */
export type Observed = Observation | { readonly sights?: undefined; readonly problem: string };

/** A map may have hundreds of importers, and nearly all of them see the same. */
export const MOST_SLS = 4;

let kept = { view: '', observations: new LRUCache<string, Observed>({ max: 1 }) };
const MOST_KEPT = 100;

/** A tenth of the usual limit. A runaway template must not hold up the one process that answers an editor. */
const MOST_STEPS = 2_000_000;

export function subjectOf({ view, mask, root, file }: Omit<FileQuestion, 'minions'>): Subject {
  return { view: { ...view, steps: MOST_STEPS, key: `${view.key} brief` }, mask, root, file };
}

function keyOf(
  { root, file, mask }: Subject,
  { minion, sls, isAlone, through }: Reader,
  profile = '',
): string {
  return JSON.stringify([root, file, mask, minion.name, sls, isAlone, through?.route, profile]);
}

export function isObserved(subject: Subject, reader: Reader): boolean {
  return kept.view === subject.view.key && kept.observations.has(keyOf(subject, reader));
}

export function observe(subject: Subject, reader: Reader, host: Host, profile?: ProfileName): Observed {
  if (kept.view !== subject.view.key)
    kept = { view: subject.view.key, observations: new LRUCache({ max: MOST_KEPT }) };
  const key = keyOf(subject, reader, profile);
  const observed = kept.observations.get(key) ?? observeAfresh(subject, reader, host, profile);
  kept.observations.set(key, observed);
  return observed;
}

function observeAfresh(subject: Subject, reader: Reader, host: Host, profile?: ProfileName): Observed {
  const workspace = Workspace.of(subject.view, host);
  const request = workspace.requestOf(reader.minion).update(Dict.of({ profile, on_unanswered: 'unknown' }));
  if (reader.isAlone && subject.root === 'pillar') withOnlyPillarFile(request, subject.file);
  const { through } = reader;
  if (through) {
    request.delete('sls');
    request.update(unpack(through.fields) as Dict);
  }
  const outcome = workspace.perform(through?.route ?? 'check', request, {
    read: (given) => given,
    mode: () => 'index',
    maskLevel: () => subject.mask,
    run(session, given) {
      const sights = new Sights(session, subject);
      session.journal.watcher = sights;
      const faults = faultsOf(session, (found) => {
        if (through) return renderThrough(session, through.route, given);
        const own = given.get('sls') as string[] | undefined;
        return render(session, sights, namesFor(workspace, subject, reader, own), found);
      });
      session.journal.watcher = undefined;
      const fault = faults.find(({ place }) => place?.file === subject.file) ?? faults[0];
      const problem =
        fault && !sights.output
          ? described(toPlain(findingOf(findingFrom(fault), session.mask)) as Warning)
          : undefined;
      // `perform` would mask them all, and few are ever shown.
      const warnings = session.journal.warnings.splice(0);
      return { session, sights, veils: new Veils(session, sights, faults), faults, warnings, problem };
    },
  });
  if (outcome.fault) return { problem: described(toPlain(outcome.problem) as Warning) };
  return outcome.value;
}

/** A warning's words, masked. */
export function wordsOf({ session }: Observation, warning: Noted): string {
  return withLimits(session.site.limits, () => findingOf(warning, session.mask).get('detail') as string);
}

/**
 * What a release gives to the file as its variable `name`, which takes neither the pillar nor a render to tell. Nothing
 * unless `job` is the render of an SLS of the states.
 */
export function givenToSls(
  { view }: Subject,
  { minion }: Reader,
  job: Job,
  { name, profile }: { name: string; profile: ProfileName },
  host: Host,
): Value | undefined {
  const { saltenv, file, variables } = job;
  const sls = textOf(variables.get('sls'));
  const workspace = Workspace.of(view, host);
  const request = workspace.requestOf(minion).set('profile', profile);
  if (!sls || job.chunk || job.secret) return undefined;
  const outcome = workspace.inspect('check', request, (session) =>
    slsJob(session, { saltenv, sls, file }).variables.get(name),
  );
  return outcome.fault ? undefined : outcome.value;
}

/** The arms of the file that were entered, as in `Reached`. Nothing if no render of it came to its end. */
export function enteredIn({ session, sights }: Observation): string | undefined {
  return new Reach().add(session.journal.reached).of(sights.root, sights.file);
}

function described({ file, line, detail }: Warning): string {
  return file === undefined ? detail : `${file}:${line}: ${detail}`;
}

/** The SLS files to render. `alone` is for a file that is no SLS, and that nothing leads to. */
function namesFor(
  workspace: Workspace,
  { root, file }: Subject,
  { sls, isAlone }: Reader,
  own: readonly string[] | undefined,
): readonly string[] | 'top' | 'alone' | undefined {
  if (root === 'pillar') return undefined;
  if (file === 'top.sls' || sls?.includes('')) return 'top';
  if (isAlone) {
    const name = workspace.slsAt(file);
    return name === undefined ? 'alone' : [name];
  }
  // Any state of the run may add to a template's `accumulator`.
  if (workspace.textOf(file, false)?.includes('accumulator')) return own;
  return sls?.slice(0, MOST_SLS) ?? own;
}

function faultsOf(session: Session, work: (faults: Faults) => void): readonly Fault[] {
  const faults = new Faults();
  try {
    session.compilePillar(faults);
    work(faults);
  } catch (error) {
    faults.add(error);
  }
  return faults.all;
}

function render(session: Session, sights: Sights, names: ReturnType<typeof namesFor>, faults: Faults): void {
  if (names === 'top') loadTop(session);
  else if (names === 'alone') renderAlone(session, sights.file);
  else if (sights.root === 'states' && !renderOwnJinja(session, sights.file, names)) {
    const matches = requestedMatches(session, names) ?? highstateMatches(session);
    const high = new HighState(session, matches, faults).render();
    // An SLS is no state's template.
    const chunks = sights.output ? [] : lower(session, high, faults).chunks;
    for (const chunk of chunks) if (mayRender(chunk)) checkFiles(session, chunk, chunks, faults);
  }
}

export function targetIn(through: Through | undefined): Input<typeof TARGET_FIELDS> {
  return through ? readerOf(TARGET_FIELDS)(unpack(through.fields) as Dict) : {};
}

/** A map is rendered and not imported, since masking follows only renders. */
function renderThrough(session: Session, route: Through['route'], request: Dict): void {
  const target = readerOf(TARGET_FIELDS)(request);
  if (route === 'render') targetOf(session, target).run();
  else {
    const { saltenv } = session;
    const file = requireFile(session.requireTree(saltenv), target.path as string, saltenv);
    session.render(mapJob(session, { saltenv, file, fromSls: target.from_sls }), 'jinja');
  }
}

/** An SLS that nothing else loads needs neither its YAML nor its includes. Says whether the file is such a one. */
function renderOwnJinja(session: Session, path: string, names: readonly string[] | undefined): boolean {
  if (names?.length !== 1) return false;
  const [{ saltenv }, [sls]] = [session, names];
  const file = findSls(session.requireTree(saltenv), sls);
  if (file?.path !== path || renderersFor(session, file)[0] !== 'jinja') return false;
  session.render(
    slsJob(session, { saltenv, sls, file, context: Dict.single('rendered_sls', new PySet()) }),
    'jinja',
  );
  return true;
}

function renderAlone(session: Session, path: string): void {
  const { saltenv, journal } = session;
  const job = templateJob(session, {
    saltenv,
    file: requireFile(session.requireTree(saltenv), path, saltenv),
  });
  // No state gives it variables, so any name may be one.
  job.variables.unseen = journal.unknown = UNKNOWN;
  session.render(job, 'jinja');
}

function withOnlyPillarFile(request: Dict, path: string): void {
  if (path === 'top.sls' || !path.endsWith('.sls') || request.has('pillar')) return;
  const name = path.replace(/(\/init)?\.sls$/, '').replaceAll('/', '.');
  const unsaved = request.get('pillar_files');
  const files = unsaved instanceof Dict ? unsaved.copy() : new Dict();
  request.set('pillar_files', files.set('top.sls', JSON.stringify({ base: { '*': [name] } }, null, 1)));
}
