/** Which keys and values completion may show. It goes by the session's Mask, as a message about the file would. */
import type { Place } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { leavesOf } from '../../../salt/data/masking/leaves.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import { pillarTrees } from '../../../salt/files/pillar-files.js';
import type { SourceFile } from '../../../salt/files/site.js';
import type { Draft } from './draft.js';

/** A key at the start of a line, or in a flow mapping. */
const KEY = /(?:^[ \t-]*|[{,] *)(['"]?)([^\s'"{},:][^\n'"{},:]*)\1 *:(?!\S)/gm;

/** What the text of a pillar file holds. */
interface Spelling {
  readonly keys: ReadonlySet<string>;
  readonly words: ReadonlySet<string>;
}

const spellings = new WeakMap<SourceFile, Spelling>();

function spellingOf(file: SourceFile): Spelling {
  const known = spellings.get(file);
  if (known) return known;
  const text = textOrNothing(file);
  const keys = new Set(Array.from(text.matchAll(KEY), (match) => match[2]));
  const spelling = { keys, words: new Set(wordsOf(text)) };
  spellings.set(file, spelling);
  return spelling;
}

/** Keys are often joined by underscores, and counted through. */
function wordsOf(text: string): string[] {
  const words: readonly string[] = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) => word.replace(/(?<!\d)\d{1,2}$/, '')).filter(Boolean);
}

/** It must be made after the render that gave the values. */
export class Secrecy {
  private readonly place: Place;
  private readonly grains: ReadonlySet<string>;
  private files: readonly SourceFile[] | undefined;
  private fromFiles: ReadonlySet<string> | undefined;

  constructor(private readonly draft: Draft) {
    const { file, root, text, session } = draft;
    this.place = { file: file.path, line: 1, ...(root === 'pillar' ? { inPillar: true } : { source: text }) };
    this.grains = leavesOf([session.grains]);
  }

  showsKey(key: string): boolean {
    return this.isOff || this.isWritten(key) || (this.isUnmasked(key) && !this.mayBeMadeOfSecret(key));
  }

  /** Whether a pillar file spells it out as a key. */
  isWritten(key: string): boolean {
    return this.pillarFiles.some((file) => spellingOf(file).keys.has(key));
  }

  /** A pillar file's variables are in no pillar yet, so nothing tells which of them are secret. Only grains show there. */
  showsValue(text: string): boolean {
    return this.isOff || ((this.draft.root === 'states' || this.grains.has(text)) && this.isUnmasked(text));
  }

  private get isOff(): boolean {
    const { session } = this.draft;
    return session.maskLevel === 'none' || session.site.samplePillar === true;
  }

  /** The minion's own come first. A kept render does not tell which others it imported. */
  private get pillarFiles(): readonly SourceFile[] {
    const { journal, site } = this.draft.session;
    this.files ??= [
      ...journal.pillarParts.map(({ file }) => file),
      ...pillarTrees(site.snapshot).flatMap((tree) => tree.paths().flatMap((path) => tree.file(path) ?? [])),
    ];
    return this.files;
  }

  /** The quotes make the Mask hide a short secret too, and a part of a long one. */
  private isUnmasked(text: string): boolean {
    const message = say`'${text}'`;
    return this.draft.session.mask.message('', message, this.place).toString() === message.toString();
  }

  /** Masking follows no secret through the pillar's own templates, so a key with a word from nowhere may be a hash of one. */
  private mayBeMadeOfSecret(key: string): boolean {
    const { session, root } = this.draft;
    if (this.grains.has(key)) return false;
    if (root === 'pillar') return !session.opts.has(key);
    this.fromFiles ??= leavesOf(session.journal.pillarParts.map(({ data }) => data));
    const isSpelled = (word: string): boolean =>
      this.pillarFiles.some((one) => spellingOf(one).words.has(word)) ||
      [...this.grains].some((text) => wordsOf(text).includes(word));
    return this.fromFiles.has(key) && !wordsOf(key).every(isSpelled);
  }
}
