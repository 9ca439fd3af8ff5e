/** What texts say of a file or a module. It tells where an edit may matter that no render showed. */
import { diffLines } from 'diff';
import { basename } from '../../../semantics/library/posixpath.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { textOrNothing } from '../../files/faults.js';
import { pillarTrees } from '../../files/pillar-files.js';
import type { SourceFile, Tree } from '../../files/site.js';
import type { Session } from '../../session/session.js';

/** The files that hold states, maps and data. */
export const NAMES_FILES = /\.(sls|jinja2?|j2|yaml)$/;
const PYTHON = /^_\w+\/.*\.py$/;
const NO_MANUAL = /(?<!\.(?:md|rst|adoc))$/;
/** As much of a URL's path as is spelled out. */
const URL_START = /salt:\/\/([\w./@+-]+)/g;
const LOADS = /salt:\/\/|(\{%[-+]?\s*|<%)(include|import|from|extends|inherit|namespace)/;
const JINJA_TAG = /\{[{%].*?[%}]\}/gs;
const JINJA_COMMENT = /^[ \t]*\{#((?!#\}).)*#\}[ \t]*$/gms;
/** Not indented, since in a block of text such a line is no comment. */
const YAML_COMMENT = /^#(?!!|.*\{[{%]).*$\n?/gm;
const OPENS_TEXT = /[:-] +[|>][-+\d]*\s*$/m;
/** A block that sets a variable or a macro can be used anywhere, so its tags are never closed here. */
const BLOCK = /^\{%[-+]?\s*(?:(end)?(?:if|for)|macro|load_\w+|set\s+\w+\s*-?%\})(?!\w)/;
const MOST_EDITS = 500;
const KEY = /([\w.-]+)['"]?\s*[:=]/g;

export function withoutComments(file: SourceFile | undefined): string {
  const text = textOrNothing(file).replace(JINJA_COMMENT, '');
  const bare = /\.(sls|yaml)$/.test(file?.path ?? '') ? text.replace(YAML_COMMENT, '') : text;
  // An indented line may be in a block of text, where a blank line before it counts.
  return bare.replace(OPENS_TEXT.test(bare) ? /\n\s*\n(?=\S)/g : /\n\s*\n/g, '\n').trim();
}

/** The keys and variables that are set on the lines which only one version has. */
export function keysSetIn(old: SourceFile | undefined, now: SourceFile | undefined): string[] {
  const [before, after] = [old, now].map((file) => new Set(textOrNothing(file).split('\n')));
  const lines = [...before, ...after].filter((line) => !before.has(line) || !after.has(line));
  return lines.flatMap((line) => [...line.matchAll(KEY)].map(([, key]) => key));
}

export type Lines = readonly [first: number, last: number];

/**
 * In both versions: each edited line, with the outermost Jinja block that holds it. Nothing if a statement was edited,
 * since a variable can be used anywhere.
 */
export function blocksAround(old: SourceFile | undefined, now: SourceFile | undefined): Lines[] | undefined {
  const texts = [old, now].map(textOrNothing);
  const parts = texts.every(Boolean) && diffLines(texts[0], texts[1], { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const found: Lines[] = [];
  for (const [side, text] of texts.entries()) {
    const { statements, blocks } = outlineOf(text);
    let first = 1;
    for (const { added, removed, count } of parts) {
      if (side === 0 ? added : removed) continue;
      const edited: Lines = [first, first + count - 1];
      first += count;
      if (!added && !removed) continue;
      const overlaps = ([start, end]: Lines): boolean => start <= edited[1] && edited[0] <= end;
      if (statements.some(overlaps)) return undefined;
      found.push(edited, ...blocks.filter(overlaps));
    }
  }
  return found;
}

/** An expression counts as a block, since it may branch too. */
function outlineOf(text: string): { statements: Lines[]; blocks: Lines[] } {
  const [statements, blocks]: Lines[][] = [[], []];
  const breaksIn = (start: number, end: number): number => text.slice(start, end).split('\n').length - 1;
  let [line, at, depth, opened] = [1, 0, 0, 0];
  for (const { 0: tag, index } of text.matchAll(JINJA_TAG)) {
    line += breaksIn(at, index);
    at = index;
    const lines: Lines = [line, line + breaksIn(index, index + tag.length)];
    (tag.startsWith('{%') ? statements : blocks).push(lines);
    const [block, end] = BLOCK.exec(tag) ?? [];
    if (block && !end && depth++ === 0) opened = line;
    if (block && end && --depth === 0) blocks.push([opened, lines[1]]);
  }
  return { statements, blocks: depth === 0 ? blocks : [[1, Number.MAX_SAFE_INTEGER]] };
}

/** The words in a file's Jinja tags. */
export function wordsInTags(file: SourceFile | undefined): string[] {
  return (
    textOrNothing(file)
      .match(JINJA_TAG)
      ?.join(' ')
      .match(/[\w-]+/g) ?? []
  );
}

/** Whether `text` names a file by its URL, as a list of requirements, or as an SLS to apply. */
export function namesFile(text: string, path: string): boolean {
  const stem = path.replace(/(\/init)?\.sls$/, '');
  if (!text.includes(basename(stem))) return false;
  const required = new RegExp(
    `^\\s*(-[rc]|--requirement|--constraint)[ =]*\\S*${escapeRegex(basename(path))}`,
    'm',
  );
  if (text.includes(`salt://${path}`) || required.test(text)) return true;
  const sls = new RegExp(`(?<![\\w.-])${escapeRegex(stem.replaceAll('/', '.'))}(?![\\w.-])`);
  return stem !== path && /\bstate\.(sls|apply)/.test(text) && sls.test(text);
}

/** Whether `text` has one of `names` as the module of a call or of an import. */
export function namesModule(text: string, names: readonly string[]): boolean {
  const any = names.map(escapeRegex).join('|');
  return new RegExp(`(?<![\\w-])(${any})\\.\\w|\\b(import|from) .*\\b(${any})\\b`).test(text);
}

function loadingLines(file: SourceFile): string[] {
  const text = textOrNothing(file);
  return LOADS.test(text) ? text.split('\n').filter((line) => LOADS.test(line)) : [];
}

/** The texts of both sides, read only if some edit needs them. */
export class Texts {
  private readonly trees: Tree[];
  private naming: string | undefined;
  private loading: string | undefined;
  private fetched: { by: string; start: string }[] | undefined;
  private folders: Set<string> | undefined;

  constructor(from: Session, to: Session) {
    const pillars = ({ site }: Session): Tree[] => (site.mayReadPillar ? pillarTrees(site.snapshot) : []);
    this.trees = [
      ...new Set([from, to].flatMap((side) => [side.tree(side.saltenv) ?? [], pillars(side)].flat())),
    ];
  }

  /** A name can be computed, so any file counts that has an SLS in its top folder, or whose top folder is mentioned. */
  mayName(path: string): boolean {
    const [top, ...rest] = path.split('/');
    this.folders ??= new Set(this.files(/\.sls$/).map((file) => file.path.split('/')[0]));
    if (this.folders.has(top) || (/\.(jinja2?|j2|yaml|json)$/.test(path) && rest.length === 0)) return true;
    // A tool's settings, such as `.pre-commit-config.yaml`, name files for that tool.
    const isOfSalt = (file: SourceFile): boolean => !file.path.startsWith('.');
    this.naming ??= [...new Set(this.files(NAMES_FILES).filter(isOfSalt).map(textOrNothing))].join('\n');
    if (this.naming.includes(rest.length > 0 ? `${top}/` : top) || this.naming.includes(`salt://${top}`))
      return true;
    // A template, a script or a module can have any name. So only a line that surely loads a file counts there.
    this.loading ??= this.files(NO_MANUAL).flatMap(loadingLines).join('\n');
    return [`salt://${top}`, `'${path}'`, `"${path}"`].some((name) => this.loading?.includes(name));
  }

  /** The path of a Python file that has the URL of this file, or of a folder above it. */
  pythonThatFetches(path: string): string | undefined {
    this.fetched ??= this.files(PYTHON).flatMap((file) =>
      Array.from(textOrNothing(file).matchAll(URL_START), ([, start]) => ({ by: file.path, start })),
    );
    return this.fetched.find(({ start }) => path.startsWith(start))?.by;
  }

  /** The path of another Python file that may call one of these modules. */
  pythonThatNames(names: readonly string[], own: string): string | undefined {
    return this.files(PYTHON).find((file) => file.path !== own && namesModule(textOrNothing(file), names))
      ?.path;
  }

  /** Whether any file but Python spells one of a module's names, if only in an arm that no minion took. */
  mayCall(names: readonly string[]): boolean {
    const word = new RegExp(`(?<![\\w-])(${names.map(escapeRegex).join('|')})(\\.\\w|:\\s*$|:\\s*\\[)`, 'm');
    return this.files(/(?<!\.py)$/).some((file) => word.test(textOrNothing(file)));
  }

  private files(paths: RegExp): SourceFile[] {
    return this.trees.flatMap((tree) =>
      tree.paths().flatMap((path) => (paths.test(path) && tree.file(path)) || []),
    );
  }
}
