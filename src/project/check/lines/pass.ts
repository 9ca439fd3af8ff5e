/**
 * The pass over all files, which checks the lines that no minion ran. It is made once, whatever the size of the fleet.
 *
 *   files.ts      lists the files that Salt would render
 *   forcing.ts    has them forced, and then their macros and templates; force.ts does that in a render process
 *   read.ts       reads each file's syntax tree there, and counts its lines
 */
import type { Subject } from '../../../salt/analysis/forced/force.js';
import type { TemplateUse } from '../../../salt/analysis/forced/harvest.js';
import { type Project, run, runEach } from '../../project.js';
import type { Checker } from '../checker.js';
import type { Finding } from '../report.js';
import type { Listed } from './files.js';
import { Forcing } from './forcing.js';
import { keyOf, type Located } from './located.js';
import { type FileRead, type FileToRead, notRead } from './result.js';
import type { Setting } from './session.js';

interface Asked {
  /** SLS names. With any, only they and the files that they can lead to are checked. */
  readonly given: readonly string[];
  readonly withArms?: boolean;
}

/** A file as the coverage lists it. Nothing if the pass over an earlier saltenv has had it. */
type Own = (located: Located) => Located | undefined;

/** Nothing if reading the tree passes a limit. */
type Found = Listed | undefined;

/** The forced runs of one saltenv that need no minion's run. */
interface Ahead {
  readonly forcing: Forcing;
  /** The paths of the SLS files and top files that were forced. */
  readonly states: ReadonlySet<string>;
}

interface Begun {
  readonly found: Found;
  readonly ahead?: Ahead;
}

const NO_FILES: Listed = { files: [], states: [], asked: [] };

/**
 * Reads the tree, and with `forces` goes on as far as it can without the minions. Begin it before their runs, which then
 * compile the syntax trees that it has made.
 */
export async function beginPass(
  project: Project,
  setting: Setting,
  given: readonly string[],
  forces = false,
): Promise<Begun> {
  const found = await run(project, 'listSlsFiles', { ...setting, given });
  return { found, ahead: forces ? await forceAhead(project, setting, found, []) : undefined };
}

/** Forces the files that are asked for, those that minions have `rendered`, and all that these lead to. */
async function forceAhead(
  project: Project,
  setting: Setting,
  found: Found,
  rendered: readonly string[],
): Promise<Ahead> {
  const forcing = new Forcing(project, setting);
  const listed = found ?? NO_FILES;
  await forceStates(forcing, listed, listed.asked);
  await forceStates(forcing, listed, rendered);
  const states = new Set(forcing.results.keys());
  await forcing.force(macroFiles(forcing));
  await forcing.force(templateSubjects(forcing.forced().flatMap(({ templates }) => templates)));
  return { forcing, states };
}

/** Goes over the View's saltenv, which is `begun`. If none was asked for, it goes on to the checkout's others. */
export async function passOverFiles(
  project: Project,
  setting: Setting,
  asked: Asked,
  checker: Checker,
  begun: Begun,
): Promise<void> {
  const { view } = setting;
  const { sources } = checker;
  await passOverSaltenv(project, setting, asked, checker, (located) => located, begun);
  if (view.saltenv !== undefined || asked.given.length > 0) return;
  // The saltenvs that come from git are other revisions, and no part of the checkout.
  const others = [...project.config.roots.fileRoots.keys()].filter(
    (saltenv) => saltenv !== sources.saltenv && saltenv !== '__env__',
  );
  for (const [index, saltenv] of others.entries()) {
    const earlier = [sources.saltenv, ...others.slice(0, index)];
    const own: Own = ({ root, file }) => {
      const hashIn = (name: string): string | undefined => sources.fileAt(file, false, name)?.hash;
      const hashes = earlier.flatMap((name) => hashIn(name) ?? []);
      const hash = hashIn(saltenv);
      if (root === 'pillar' || hash === undefined || hashes.includes(hash)) return undefined;
      return { root, file, saltenv: hashes.length > 0 ? saltenv : undefined };
    };
    if (
      !sources.fileRoots
        .tree(saltenv)
        ?.paths()
        .some((file) => own({ root: 'states', file }))
    )
      continue;
    const there = Object.freeze({ ...view, saltenv, files: undefined, key: `${view.key} ${saltenv}` });
    const other = { ...setting, view: there };
    await passOverSaltenv(project, other, asked, checker, own, await beginPass(project, other, []));
  }
}

async function passOverSaltenv(
  project: Project,
  setting: Setting,
  { withArms }: Asked,
  checker: Checker,
  own: Own,
  { found, ahead }: Begun,
): Promise<void> {
  const { coverage } = checker;
  const add = (findings: readonly Finding[]): void =>
    checker.addWithoutMinion(findings.filter(({ root = 'states', file = '' }) => own({ root, file })));
  const rendered = coverage.rendered().flatMap(({ root, file }) => (root === 'states' ? [file] : []));
  const { forcing, states } =
    ahead && covers(ahead, found, rendered) ? ahead : await forceAhead(project, setting, found, rendered);
  if (!found)
    project.onNote?.('the lines that no minion ran were not checked, since reading the tree passes a limit');
  const listed = found ?? NO_FILES;
  // Where a source is computed, only a minion's run shows which template it is.
  await forcing.force(
    rendered.flatMap((file): Subject[] => (file.endsWith('.sls') ? [] : [{ kind: 'template', file }])),
  );

  const forced = forcing.forced();
  const ofForcing = [
    ...listed.asked,
    ...forcing.results.keys(),
    ...forced.flatMap(({ loaded }) => [...loaded.keys()]),
  ];
  const located = [
    ...listed.files,
    ...coverage.rendered(),
    ...coverage.reach.list(),
    ...ofForcing.map((file) => ({ root: 'states', file }) as const),
  ].flatMap((one) => own(one) ?? []);
  const items = [...new Map(located.map((one) => [keyOf(one), one])).values()].map(
    ({ root, file, saltenv }): FileToRead => ({
      root,
      file,
      saltenv,
      // The minions' runs know a file only by its path.
      hasRun: saltenv === undefined && coverage.hasRun(root, file),
      entered: saltenv === undefined ? coverage.reach.of(root, file) : undefined,
      forced: root === 'states' ? forcing.armsChecked(file) : new Uint8Array(),
      holdsStates: root === 'states' && states.has(file),
    }),
  );
  const pastLimit = (): FileRead => notRead('it passes a limit');
  await runEach(
    project,
    'readLines',
    { label: 'reading', shared: { ...setting, withArms }, items, pastLimit },
    (read, index) => {
      coverage.addRead(items[index], read);
      add(read?.findings ?? []);
    },
  );
  for (const findings of forcing.findings()) add(findings);
  add(await forcing.missingRequisites(listed.states));
}

/** A minion may have rendered an SLS that only a computed name leads to. Its states may give a template more variables. */
function covers({ states }: Ahead, found: Found, rendered: readonly string[]): boolean {
  const paths = new Set(rendered);
  return (found ?? NO_FILES).states.every(({ file }) => states.has(file) || !paths.has(file));
}

/** Those at `paths`, and then all that any of their paths includes. */
async function forceStates(forcing: Forcing, { states }: Listed, paths: readonly string[]): Promise<void> {
  let wanted = new Set(paths);
  for (;;) {
    const next = states.filter(({ file }) => wanted.has(file) && !forcing.results.has(file));
    if (next.length === 0) return;
    await forcing.force(next);
    wanted = new Set(forcing.forced().flatMap(({ includes }) => includes));
  }
}

function macroFiles(forcing: Forcing): Subject[] {
  const loaded = forcing.forced().flatMap((result) => [...result.loaded]);
  return loaded.filter(([, hasMacros]) => hasMacros).map(([file]) => ({ kind: 'macros', file }));
}

/** A template may use what any of its states gives it. */
function templateSubjects(uses: readonly TemplateUse[]): Subject[] {
  const isExtended = uses.some(({ file }) => file === undefined);
  const names = new Map<string, string[] | undefined>();
  for (const { file, given } of uses) {
    if (file === undefined) continue;
    const known = names.has(file) ? names.get(file) : [];
    names.set(file, known && given && !isExtended ? [...new Set([...known, ...given])] : undefined);
  }
  return [...names].map(([file, given]) => ({ kind: 'template', file, given }));
}
