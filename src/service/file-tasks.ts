/** Lists, searches and reads the mounted files. They come from the trees that renders read, under the same scopes. */
import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import type { SnapshotRef } from '../roots/manifest.js';
import type { Environments, Site, Tree } from '../salt/files/site.js';
import { requireFile } from '../salt/files/sls.js';
import { Dict } from '../semantics/values/dict.js';
import type { Host } from './host.js';
import { type Form, type Reply, replyOf } from './reply.js';

const MOST_MATCHES = 200;
/** In characters. A search that has read this much stops, and says so. */
const MOST_SEARCHED = 64 * 2 ** 20;
const MATCH_WIDTH = 200;

export interface Mounted {
  readonly ref: SnapshotRef;
  readonly root: 'states' | 'pillar';
  readonly saltenv?: string;
  readonly mayReadPillar: boolean;
  readonly form: Form;
}

export function listFiles(input: Mounted & { search?: string }, host: Host): Reply {
  const { tree, revision, saltenv, saltenvs } = open(input, host);
  const found = input.search === undefined ? {} : search(tree, input.search);
  return replyOf(
    200,
    Dict.of({ data: [...tree.paths()], saltenv, saltenvs, ...found, revision }),
    input.form,
  );
}

export function readFile(input: Mounted & { path: string }, host: Host): Reply {
  const { tree, revision, saltenv } = open(input, host);
  return replyOf(200, Dict.of({ text: requireFile(tree, input.path, saltenv).text(), revision }), input.form);
}

function open(
  { ref, root, saltenv: asked, mayReadPillar }: Mounted,
  host: Host,
): { tree: Tree; revision: string; saltenv: string; saltenvs: string[] } {
  const site = host.site(ref, mayReadPillar);
  const roots = root === 'pillar' ? pillarRoots(site) : [site.snapshot.fileRoots];
  const saltenvs = [...new Set(roots.flatMap((one) => one.names()))].filter((name) => name !== '__env__');
  const saltenv = asked ?? (saltenvs.includes('base') ? 'base' : (saltenvs[0] ?? 'base'));
  const trees = roots.flatMap((one) => one.tree(saltenv) ?? []);
  if (trees.length === 0 && asked !== undefined) {
    const suggestions = nearMatches(saltenv, saltenvs);
    throw new Fault('not_found', `there is no environment "${saltenv}" in the ${root}`, { suggestions });
  }
  const tree: Tree = {
    paths: () => [...new Set(trees.flatMap((one) => one.paths()))].sort(),
    file: (path) => trees.find((one) => one.file(path))?.file(path),
  };
  return { tree, revision: site.snapshot.revision, saltenv, saltenvs };
}

function pillarRoots({ snapshot, mayReadPillar }: Site): Environments[] {
  if (!mayReadPillar) throw new Fault('forbidden', 'the token lacks the scope "pillar"');
  return [snapshot.pillarRoots, ...snapshot.extPillar.flatMap(({ roots }) => roots)];
}

function search(tree: Tree, words: string): { matches: Dict[]; complete: boolean } {
  const needle = words.toLowerCase();
  const matches: Dict[] = [];
  let searched = 0;
  for (const file of tree.paths()) {
    if (searched > MOST_SEARCHED) return { matches, complete: false };
    const whole = textOf(tree, file);
    searched += whole.length;
    if (!whole.toLowerCase().includes(needle)) continue;
    for (const [index, line] of whole.split(/\r\n?|\n/).entries()) {
      const at = line.toLowerCase().indexOf(needle);
      if (at < 0) continue;
      if (matches.length === MOST_MATCHES) return { matches, complete: false };
      const start = line.length > MATCH_WIDTH ? Math.max(at - MATCH_WIDTH / 4, 0) : 0;
      matches.push(Dict.of({ file, line: index + 1, text: line.slice(start, start + MATCH_WIDTH).trim() }));
    }
  }
  return { matches, complete: true };
}

/** A file that is binary, too large or withheld has no text to search. */
function textOf(tree: Tree, path: string): string {
  try {
    return tree.file(path)?.text() ?? '';
  } catch (error) {
    if (error instanceof Fault) return '';
    throw error;
  }
}
