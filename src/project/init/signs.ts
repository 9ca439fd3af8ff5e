/** What a repository's scripts, docs and pillar say of the formulas and modules that its master has. */
import { posix } from 'node:path';
import { foldersOfFormula } from '../../roots/volumes/gaps.js';
import type { Survey } from '../discover/survey.js';

/** Each holds evidence, as a clause that can follow "since". */
export interface Signs {
  /** By the folder of states of each formula that is named anywhere. */
  readonly named: Map<string, string>;
  /** The same for those that a list of `gitfs_remotes` has. */
  readonly served: Map<string, string>;
  /** By the name of each custom module whose file is named. */
  readonly modules: Map<string, string>;
  /** That the master serves formulas whose names the repository need not give. */
  collection?: string;
}

const FORMULA = /(?<![\w-])(?:salt-formula-[\w-]+|[\w-]+-formula\b)/g;
const MODULE = /\b_(?:modules|states)\/(\w+)\.py\b/g;
const FOLDER_OF_FORMULAS = /^\s*- +(\/[\w./-]*formulas(?:\/states|\/\*)?)\/?$/;
const COMMENT = /^\s*\{?#/;
/** These tell of the past. */
const HISTORY = /^(change(log|s)|history|news|authors)/i;

export function readSigns(survey: Survey): Signs {
  const signs: Signs = { named: new Map(), served: new Map(), modules: new Map() };
  for (const folder of survey.folders()) {
    for (const name of survey.filesIn(folder).filter((one) => !HISTORY.test(one))) {
      const file = posix.join(folder, name);
      const lines = survey.text(file).split('\n');
      addSigns(
        signs,
        file,
        lines.filter((line) => !COMMENT.test(line)),
      );
    }
  }
  return signs;
}

function addSigns(signs: Signs, file: string, lines: readonly string[]): void {
  const addFormulas = (known: Map<string, string>, some: readonly string[]): void => {
    for (const formula of some.join('\n').match(FORMULA) ?? [])
      for (const folder of foldersOfFormula(formula))
        if (!known.has(folder)) known.set(folder, `${file} names ${formula}`);
  };
  addFormulas(signs.named, lines);
  // A README shows others how to serve this repository itself.
  if (!/\.(md|rst|txt)$/.test(file)) addFormulas(signs.served, blockOf('gitfs_remotes', lines));
  for (const [path, module] of lines.join('\n').matchAll(MODULE))
    signs.modules.set(module, `${file} names ${path}, which is not here`);
  const [root] = blockOf('file_roots', lines).flatMap((line) => FOLDER_OF_FORMULAS.exec(line)?.[1] ?? []);
  if (root) signs.collection ??= `${file} has the master serve ${root}, which is not here`;
}

/** The lines under the first `key`. They are taken as text, since a pillar's Jinja may stand among them. */
function blockOf(key: string, lines: readonly string[]): string[] {
  const start = lines.findIndex((line) => line.trim() === `${key}:`);
  if (start < 0) return [];
  const indent = lines[start].search(/\S/);
  const rest = lines.slice(start + 1);
  const end = rest.findIndex((line) => /^\s*\w/.test(line) && line.search(/\S/) <= indent);
  return end < 0 ? rest : rest.slice(0, end);
}
