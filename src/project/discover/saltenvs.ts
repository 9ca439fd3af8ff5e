/** Saltenvs that lie side by side, as a top file's sections show them. The file is only searched, never rendered. */
import { posix } from 'node:path';
import type { Choice, FoundRoot, Reason } from './discovery.js';
import { hasSls, listedNames } from './references.js';
import type { Survey } from './survey.js';
import { TOP } from './tops.js';

const SECTION = /^['"]?(\w[\w.-]*)['"]?:[ \t]*(?:#.*)?$/m;
/** Enough names to tell which folder has them. */
const MOST_NAMES = 30;

/** The roots that go with the folder of a top file. That folder is always among those of `base`. */
export function rootsAround(survey: Survey, { value: folder, reason }: Choice<string>): FoundRoot[] {
  const file = posix.join(folder, TOP);
  const root = (saltenv: string, path: string, why: Reason): FoundRoot => ({
    saltenv,
    path: survey.absolute(path),
    reason: why,
  });
  const roots = [root('base', folder, reason)];
  const sections = sectionsOf(survey.text(file));
  for (const [saltenv, names] of sections) {
    const lacking = names.filter((name) => !hasSls(survey, folder, name));
    const hasSome = (other: string, wanted: string[]): boolean =>
      wanted.some((name) => hasSls(survey, other, name));
    const others = placesFor(survey, folder, saltenv);
    const isOwn = saltenv !== 'base' && folder.split('/').includes(saltenv);
    // A folder below the root may as well be a state that is named `base` or `dev`.
    const other = others.find((one) =>
      saltenv === 'base' || isBelow(one, folder) ? hasSome(one, lacking) : hasSome(one, names),
    );
    const text = `${file} has a section ${saltenv}, whose SLS files are there`;
    const why: Reason = { sign: 'top_file', text, file };
    if (other !== undefined && !isOwn) roots.push(root(saltenv, other, why));
    else if (saltenv !== 'base' && (isOwn || !sections.has('base'))) roots.push(root(saltenv, folder, why));
  }
  for (const [saltenv, other] of neighbours(survey, folder)) {
    const top = posix.join(other, TOP);
    if (roots.some((known) => known.saltenv === saltenv) || !sectionsOf(survey.text(top)).has(saltenv))
      continue;
    roots.push(
      root(saltenv, other, { sign: 'top_file', text: `${top} has a section ${saltenv}`, file: top }),
    );
  }
  return roots;
}

/** The names that each section lists. */
function sectionsOf(text: string): Map<string, string[]> {
  const [, ...parts] = text.split(SECTION);
  const sections = new Map<string, string[]>();
  for (let at = 0; at < parts.length; at += 2)
    sections.set(parts[at], listedNames(parts[at + 1]).slice(0, MOST_NAMES));
  sections.delete('include');
  return sections;
}

function placesFor(survey: Survey, folder: string, saltenv: string): string[] {
  const beside = neighbours(survey, folder).flatMap(([name, other]) => (name === saltenv ? other : []));
  const below = [saltenv, `${saltenv}/states`, `${saltenv}/salt`].map((path) => posix.join(folder, path));
  return [...beside, ...below.filter((other) => survey.isFolder(other))];
}

/** The folders whose paths differ from `folder` in one step, with the name that stands there: `dev/salt` for `base/salt`. */
function neighbours(survey: Survey, folder: string): [name: string, folder: string][] {
  if (folder === '.' || folder.startsWith('..')) return [];
  const steps = folder.split('/');
  return steps.flatMap((_, at) =>
    survey.foldersIn(steps.slice(0, at).join('/') || '.').flatMap((sibling): [string, string][] => {
      const other = posix.join(sibling, ...steps.slice(at + 1));
      const isThere = other !== folder && (other === sibling || survey.isFolder(other));
      return isThere ? [[posix.basename(sibling), other]] : [];
    }),
  );
}

function isBelow(path: string, folder: string): boolean {
  return folder === '.' || path.startsWith(`${folder}/`);
}
