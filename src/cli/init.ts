/** `saltern init`: writes down what a first run finds out, and then checks. */
import { join, relative } from 'node:path';
import { variableOf } from '../config/settings.js';
import { checkProject } from '../project/check/check.js';
import { describeProject } from '../project/discover/describe.js';
import { OWN_CONFIG } from '../project/discover/layout.js';
import { type Absence, findAbsences, LISTS } from '../project/init/absences.js';
import { configText, type Draft } from '../project/init/config-text.js';
import { create, isTaken, jobFiles, type NewFile } from '../project/init/files.js';
import { EXAMPLE_PACKAGE } from '../project/init/jobs.js';
import { MINIONS_FILE, minionsText } from '../project/init/minions-text.js';
import type { OpenProject } from '../project/open.js';
import type { Project } from '../project/project.js';
import { counted, visible } from '../service/wording.js';
import { check } from './check.js';
import { withAnswers } from './init-questions.js';
import type { InitOptions } from './options.js';
import { openHere } from './project.js';
import { stdout } from './terminal.js';

/** A file that is known to live elsewhere lets a render go on, to the next that is missing. */
const MOST_ROUNDS = 4;

/** Gives the check's exit code. */
export async function init(given: InitOptions): Promise<number> {
  const folder = process.cwd();
  const [config, minions] = [join(folder, OWN_CONFIG), join(folder, MINIONS_FILE)];
  const hasConfig = isTaken(config);
  const found = await examine(folder, given, hasConfig);
  const { options, absences } = await withAnswers(given, found.absences);
  const listed = options.minionsFile
    ? await within(openHere(options, { isQuiet: true }), (project) => minionsText(project, found.discovery))
    : undefined;
  const hasMinionsFile = listed !== undefined;

  const files: NewFile[] = [{ path: config, text: configText({ ...found, absences, hasMinionsFile }) }];
  if (hasMinionsFile) {
    const next = hasConfig ? `add "minions: ${MINIONS_FILE}" under saltern: in ${OWN_CONFIG}` : undefined;
    files.push({ path: minions, text: listed, next });
  } else if (options.minionsFile) print(`left out ${MINIONS_FILE}, since the config names the minions`);
  const jobs = jobFiles(folder, options, options.package ?? EXAMPLE_PACKAGE);

  for (const file of [...files, ...jobs]) {
    const name = relative(folder, file.path);
    if (await create(folder, file)) print(`wrote ${name}${file.next ? `; now ${file.next}` : ''}`);
    else if (!jobs.includes(file)) print(`kept ${name}, which is there already`);
    else
      stdout.lines([
        `kept ${visible(name)}, which is there already. Add to it what it lacks of this:`,
        ...file.text.split('\n'),
      ]);
  }
  if (jobs.length > 0 && options.package === undefined)
    print('replace git.example.com/saltern.git there with the place where you get saltern');
  tellUndecided(absences);
  stdout.lines(['']);
  return within(openHere({}), (project) => check(project, [], {}));
}

/** With a config that stays as it is, there is nothing to decide. */
async function examine(
  folder: string,
  options: InitOptions,
  hasConfig: boolean,
): Promise<Omit<Draft, 'hasMinionsFile'>> {
  const search = async (project: Project): Promise<Absence[]> =>
    findAbsences(project, folder, await checkProject(project, { scope: {} }));
  const open = (settled: readonly Absence[]) =>
    openHere(options, { env: { ...process.env, ...variablesFor(settled) }, isQuiet: true });
  const first = await within(open([]), async (project) => ({
    roots: project.config.roots,
    discovery: await describeProject(project),
    absences: hasConfig ? [] : await search(project),
  }));
  const settled: Absence[] = [];
  let { absences } = first;
  for (let round = 1; round < MOST_ROUNDS; round++) {
    const fresh = absences.filter((one) => one.evidence && !settled.some((other) => isSame(one, other)));
    if (fresh.length === 0) break;
    settled.push(...fresh);
    absences = await within(open(settled), search);
  }
  return {
    ...first,
    absences: [...settled, ...absences.filter((one) => !settled.some((other) => isSame(one, other)))],
  };
}

function isSame(one: Absence, other: Absence): boolean {
  return one.setting === other.setting && one.value === other.value;
}

/** They stand for the config, which is not written yet. */
function variablesFor(settled: readonly Absence[]): Record<string, string> {
  const lists = LISTS.flatMap((setting) => {
    const values = settled.flatMap((absence) => (absence.setting === setting ? absence.value : []));
    return values.length > 0 ? [[variableOf(setting), JSON.stringify(values)]] : [];
  });
  return Object.fromEntries(lists);
}

function tellUndecided(absences: readonly Absence[]): void {
  const open = absences.filter(({ evidence }) => evidence === undefined);
  if (open.length === 0) return;
  print(
    `Nothing shows that these live elsewhere, so they stay errors. If one does, uncomment it in ${OWN_CONFIG}:`,
  );
  for (const { setting, value, errors } of open)
    print(`  ${setting}: ${value} (${counted(errors, 'error')})`);
}

async function within<T>(opening: Promise<OpenProject>, work: (project: Project) => Promise<T>): Promise<T> {
  const project = await opening;
  return work(project).finally(() => project.close());
}

function print(text: string): void {
  stdout.lines([visible(text)]);
}
