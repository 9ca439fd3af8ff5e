/** With no top file, the root is the folder under which the files' own includes, imports and URLs resolve. */
import { posix } from 'node:path';
import type { Choice } from './discovery.js';
import { depthOf, isAside, type Survey } from './survey.js';

/** A sample is enough for a vote, and keeps the start quick. */
const MOST_FILES = 40;
const MOST_OF_A_FILE = 20;
const LOADED =
  /salt:\/\/([\w./-]+)(?=[\s'"?]|$)|\{%-?\s*(?:from|include|extends|import\w*)\s+['"](\w[\w./-]*)['"]/g;
const INCLUDES = /^include:.*\n((?:[ \t{#-].*\n?|\n)*)/m;
const ITEM = /^[ \t]*- +['"]?(\w[\w./-]*)['"]?[ \t]*(?:#.*)?$/gm;
const USUAL_NAME = /(^|[/_-])(salt|states?|roots?)([_-]|$)/;

export function isPillarLike(folder: string): boolean {
  return /pillar/i.test(folder);
}

/** The SLS names that `text` lists as items. */
export function listedNames(text: string): string[] {
  return [...new Set([...text.matchAll(ITEM)].map(([, name]) => name))];
}

export function hasSls(survey: Survey, root: string, name: string): boolean {
  return pathsOfName(name).some((path) => survey.isFile(`${root}/${path}`));
}

function pathsOfName(name: string): string[] {
  const path = name.replaceAll('.', '/');
  return [`${path}.sls`, `${path}/init.sls`];
}

export function rootByReferences(survey: Survey): Choice<string> {
  const folders = survey.folders().filter((folder) => !isAside(folder) && !isPillarLike(folder));
  const files = folders.flatMap((folder) =>
    survey.filesIn(folder).flatMap((name) => (name.endsWith('.sls') ? posix.join(folder, name) : [])),
  );
  const votes = new Map<string, number>();
  const step = Math.ceil(files.length / MOST_FILES);
  const above = new Set(files.flatMap(foldersAbove));
  // With all files in the folder itself, there is nothing to choose.
  for (const file of above.size > 1 ? files.filter((_, index) => index % step === 0) : []) {
    for (const paths of referencesIn(survey.text(file))) {
      const roots = foldersAbove(file).filter((root) =>
        paths.some((path) => survey.isFile(`${root}/${path}`)),
      );
      for (const root of roots) votes.set(root, (votes.get(root) ?? 0) + 1);
    }
  }
  const [best] = [...votes].sort(([a, ofA], [b, ofB]) => ofB - ofA || depthOf(a) - depthOf(b));
  if (best) {
    const text = "the tree's own includes, imports and salt:// URLs resolve under it";
    return { value: best[0], reason: { sign: 'references', text } };
  }
  // `salt/init.sls` is a formula for Salt itself.
  const isRoot = (folder: string): boolean =>
    USUAL_NAME.test(posix.basename(folder)) &&
    !survey.filesIn(folder).includes('init.sls') &&
    files.every((file) => file.startsWith(`${folder}/`));
  const named = [...above].findLast(isRoot);
  if (named) return { value: named, reason: { sign: 'folder_name', text: 'all SLS files lie under it' } };
  return { value: '.', reason: { sign: 'default', text: 'nothing points to another folder' } };
}

/** From `.` downwards. */
function foldersAbove(file: string): string[] {
  const steps = file.split('/');
  return steps.map((_, depth) => steps.slice(0, depth).join('/') || '.');
}

/** For each, the paths that would meet it. */
function referencesIn(text: string): string[][] {
  const loaded = [...text.matchAll(LOADED)].map(([, url, imported]) => [url ?? imported]);
  const included = listedNames(INCLUDES.exec(text)?.[1] ?? '').map(pathsOfName);
  return [...included, ...loaded].filter(([path]) => !path.includes('..')).slice(0, MOST_OF_A_FILE);
}
