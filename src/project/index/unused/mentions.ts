/** The words of every text. Scripts, Python and data name files in ways that no reading can follow, so a mention keeps. */
import { textOrNothing } from '../../../salt/files/faults.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { encodeReply } from '../../../semantics/json/index.js';
import { basename } from '../../../semantics/library/posixpath.js';
import type { Root } from '../model.js';
import { filesOf, type TreeIndex } from '../tree.js';

/** With no `root`, it lies outside the roots. */
export interface Text {
  readonly root?: Root;
  readonly path: string;
  readonly text: string;
}

export interface Mention {
  readonly word: string;
  readonly by: Text;
}

/** Stands as the path of the master's options. */
export const CONFIG = 'the config';

const WORD = /[\p{L}\p{N}_@+./-]+/gu;
const COMMENT = /\{#.*?#\}|^[ \t]*#(?![^\n]*\{[{%])[^\n]*/gms;
const APPLIES =
  /\bstate(\.|_)(sls|apply|orch|top|show_)|\bsalt\.state\b|\bsls_list\b|\bsls\b *[=(]|\binclude\(/;
/** A list of SLS names that reading may not see all of: in a top file, in brackets, or in code. */
const LISTS = /^include: *[[{]|['"]include['"]/m;
/** Characters. What is larger is data, such as a dashboard. */
const LARGEST = 200_000;

export class Mentions {
  private readonly byLastStep = new Map<string, Mention[]>();
  private readonly applying = new Set<Text>();
  private readonly listing = new Set<Text>();

  constructor(texts: readonly Text[]) {
    for (const by of texts) {
      const text = /\.(sls|jinja|ya?ml)$/.test(by.path) ? by.text.replace(COMMENT, '') : by.text;
      if (text.length > LARGEST && !text.includes('salt://')) continue;
      if (APPLIES.test(text)) this.applying.add(by);
      if (LISTS.test(text) || by.path.endsWith(by.root ? 'top.sls' : '.sls')) this.listing.add(by);
      for (const written of new Set(text.match(WORD))) {
        const word = written.replace(/^[./]+|[./]+$/g, '');
        const known = this.byLastStep.get(basename(word));
        if (known) known.push({ word, by });
        else this.byLastStep.set(basename(word), [{ word, by }]);
      }
    }
  }

  of(word: string): Mention[] {
    return (this.byLastStep.get(word) ?? []).filter((one) => one.word === word);
  }

  /** By its whole path, also on the master's disk, or by the end of it. Its bare name counts only nearby. */
  ofFile(root: Root, path: string): Mention[] {
    const [folder] = path.split('/');
    return (this.byLastStep.get(basename(path)) ?? []).filter(({ word, by }) => {
      if (by.root === root && by.path === path) return false;
      const isNear =
        by.root !== root ||
        root === 'pillar' ||
        by.path.split(/[/.]/)[0] === folder ||
        by.path.startsWith('_');
      return `/${word}`.endsWith(`/${path}`) || (path.endsWith(`/${word}`) && (isNear || word.includes('/')));
    });
  }

  /** By its name, in a text that applies states, or that lists SLS files. */
  ofSls(root: Root, path: string): Mention[] {
    const name = slsNameOf(path);
    const spellings = [name, name.replaceAll('.', '/')];
    const all = spellings.flatMap((one) =>
      (this.byLastStep.get(basename(one)) ?? []).filter(({ word }) => word === one),
    );
    const mayName = (by: Text): boolean =>
      (root === 'states' && this.applying.has(by)) || (this.listing.has(by) && (by.root ?? root) === root);
    return all.filter(({ by }) => mayName(by) && !(by.root === root && by.path === path));
  }
}

/** Those of all roots, of the folders of `ext_pillar` and of Python, and the master's options. */
export function textsOf({ session }: TreeIndex): Text[] {
  const { snapshot, opts, masterOpts, mayReadPillar } = session.site;
  const seen = new Set<string>();
  const add = (root: Root | undefined, files: readonly SourceFile[]): Text[] =>
    files.flatMap((file) => {
      const key = `${root} ${file.path} ${file.hash}`;
      if (seen.has(key)) return [];
      seen.add(key);
      return [{ root, path: file.path, text: textOrNothing(file) }];
    });
  const inAll = (roots: typeof snapshot.pillarRoots): SourceFile[] =>
    roots.names().flatMap((name) => [roots.tree(name) ?? []].flat().flatMap(filesOf));
  const states = session.saltenvs().flatMap((name) => [session.tree(name) ?? []].flat().flatMap(filesOf));
  const external = mayReadPillar ? snapshot.extPillar.flatMap(({ roots }) => roots) : [];
  return [
    ...add('states', states),
    ...add('pillar', mayReadPillar ? inAll(snapshot.pillarRoots) : []),
    ...add(undefined, [...external, ...(snapshot.extensions ? [snapshot.extensions] : [])].flatMap(inAll)),
    { path: CONFIG, text: encodeReply(masterOpts ?? opts) },
  ];
}
