/** The grains, and Jinja's filters, tests and globals, that a tree's own Python adds. They are read from its text. */
import { customModules } from './custom-modules.js';
import { textOrNothing } from './faults.js';
import type { Tree } from './site.js';

export type BuiltinKind = 'filter' | 'test' | 'global';

const MODULE = /^_\w+\/.*\.py$/;
const DECORATOR =
  /jinja_(filter|test|global)\(\s*(?:(?:name\s*=\s*)?['"](\w+)['"])?[^)]*\)(?:\(\s*(\w+)|(?:\s*@.*)*\s*def\s+(\w+))?/g;

/** A quoted word, or the name of a keyword argument, as in `dict(role=...)`. */
const KEY = /(?<=['"])[\w.-]+(?=['"])|(?<=[(,]\s{0,40})\w+(?==)/g;
/** An entry under a computed key, or a dict that comes from elsewhere. */
const COMPUTED_KEY =
  /\w\[(?!['"][\w.-]+['"]\])[^\]\n]+\] *=(?!=)|\.update\((?!\{)|loads?\(|\.json\(\)|\{\w+:/;

/** A state or a call that gives a minion grains, or the file that holds its own. */
const SETS_GRAINS = /\bgrains\.(present|list_present|append|set|setvals?)\b|\/salt\/grains\b/;
/** The grain of a target: in a compound one, or before `match: grain`. */
const TARGETED = /(?<=\b[GP]@)[\w-]+(?=:)|(?<=^ {1,8}['"]?)[\w-]+(?=:.*:\s+- match: grain)/gm;
/** A grain that a template reads by name. */
const READ = /(?<=\bgrains(?:\[|\.get(?:['"]\])?\()['"])[\w-]+|(?<=\bgrains\.)\w+\b(?![('"])/g;

export interface TreeGrains {
  /** More than the modules set: all that they spell out. */
  readonly names: ReadonlySet<string>;
  /** Whether they may also set names that they do not spell out. */
  readonly isOpen: boolean;
}

function oncePerTree<T>(read: (tree: Tree) => T): (tree: Tree) => T {
  const known = new WeakMap<Tree, T>();
  return (tree) => {
    if (!known.has(tree)) known.set(tree, read(tree));
    return known.get(tree) as T;
  };
}

/** The path of the file that registers each, by `filter NAME`, `test NAME` or `global NAME`. */
export const builtinsOf = oncePerTree((tree): ReadonlyMap<string, string> => {
  const paths = new Map<string, string>();
  for (const path of tree.paths().filter((candidate) => MODULE.test(candidate))) {
    for (const [, kind, ...names] of textOrNothing(tree.file(path)).matchAll(DECORATOR)) {
      const key = `${kind} ${names.find(Boolean)}`;
      if (!paths.has(key)) paths.set(key, path);
    }
  }
  return paths;
});

export const grainsOf = oncePerTree((tree): TreeGrains => {
  const texts = customModules(tree, '_grains/').map(({ file }) => textOrNothing(file));
  return {
    names: new Set(texts.flatMap((text) => text.match(KEY) ?? [])),
    isOpen: texts.some((text) => COMPUTED_KEY.test(text)),
  };
});

/**
 * Signs that the minions are given grains of their own: those that the top file targets or that several files
 * read, and any if a state sets some.
 */
export const givenGrainsOf = oncePerTree((tree): TreeGrains => {
  const names = new Set(textOrNothing(tree.file('top.sls')).match(TARGETED));
  const read = new Set<string>();
  let isOpen = false;
  for (const path of tree.paths().filter((candidate) => /\.(sls|jinja)$/.test(candidate))) {
    const text = textOrNothing(tree.file(path));
    isOpen ||= SETS_GRAINS.test(text);
    for (const name of new Set(text.match(READ))) (read.has(name) ? names : read).add(name);
  }
  return { names, isOpen };
});
