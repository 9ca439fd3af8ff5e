/** The snapshot files beside the tests. */
import { randomUUID } from 'node:crypto';
import { lstatSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../../../base/groups.js';
import { fromPlain } from '../../../semantics/values/plain.js';
import { pack } from '../../../service/pack.js';
import { counted } from '../../../service/wording.js';
import { misuse } from '../../project.js';
import type { Case, Finished } from '../case.js';
import { filesInTestFolders, findTestFiles } from '../files/find.js';
import type { Found, Search } from '../search.js';
import { HEADING, readSnapshots, type Snapshots, snapshotsText } from './format.js';

const SNAPSHOT_NAME = /\.snap$/;

interface File extends Found {
  readonly stored: Snapshots;
  /** All cases of its test file, before any filter. */
  readonly cases: readonly Case[];
}

function takesSnapshot({ expect }: Case): boolean {
  return expect.some(({ kind }) => kind === 'snapshot');
}

export class SnapshotStore {
  /** By the path of the test file, as a case has it. */
  private readonly files = new Map<string, File>();

  /** Fails with `bad_request` if a file is damaged, or is a link. */
  constructor(
    private readonly search: Search,
    cases: readonly Case[],
  ) {
    const byFile = groupBy(cases, ({ at }) => at.path);
    for (const { path: testPath, checkout } of findTestFiles(search)) {
      const found = { path: `${testPath}.snap`, checkout };
      const shown = search.shown(testPath);
      this.files.set(shown, { ...found, stored: this.read(found), cases: byFile.get(shown) ?? [] });
    }
  }

  /** `one`, with what is stored for it. Under `update` it gives its snapshot instead of comparing it. */
  fill(one: Case, update: boolean): Case {
    if (!takesSnapshot(one)) return one;
    const stored = update ? undefined : this.files.get(one.at.path)?.stored.get(one.name)?.get(one.variant);
    const fields = pack(fromPlain({ stored, update }));
    return {
      ...one,
      expect: one.expect.map((item) => (item.kind === 'snapshot' ? { ...item, fields } : item)),
    };
  }

  /** Says what `update` would remove. */
  staleNotes(): string[] {
    const stale = [...this.files.values()].filter((file) => sizeOf(file.stored) > sizeOf(current(file)));
    return [...stale, ...this.orphans()].map(
      ({ path }) => `${this.search.shown(path)} has snapshots of no test: --update removes them`,
    );
  }

  /**
   * Stores what the cases that passed have taken, and says what it did. A test that is renamed leaves a stale snapshot, so
   * those go only if all tests were run, and those of their file have passed.
   */
  update(finished: readonly Finished[], isFiltered: boolean): string[] {
    const byFile = groupBy(finished, (one) => one.case.at.path);
    const hasFailed = ({ ran }: Finished): boolean => (ran?.failures.length ?? 0) > 0;
    const notes = [...this.files].flatMap(([path, file]) => {
      const own = byFile.get(path) ?? [];
      const failed = own.filter(hasFailed);
      const next = isFiltered || failed.length > 0 ? copyOf(file.stored) : current(file);
      const removed = sizeOf(file.stored) - sizeOf(next);
      for (const { case: one, ran } of own) {
        if (ran?.snapshot && ran.failures.length === 0)
          next.set(one.name, (next.get(one.name) ?? new Map()).set(one.variant, ran.snapshot));
      }
      const left = failed.filter((one) => takesSnapshot(one.case)).length;
      const kept = left > 0 ? [`took no snapshot of ${counted(left, 'case')} of ${path} that failed`] : [];
      return [...this.write(file, next, removed), ...kept];
    });
    if (isFiltered || finished.some(hasFailed)) return notes;
    return [...notes, ...this.orphans().map(({ path }) => this.remove(path))];
  }

  private read(found: Found): Snapshots {
    const stats = lstatSync(found.path, { throwIfNoEntry: false });
    const shown = this.search.shown(found.path);
    if (stats?.isSymbolicLink())
      throw misuse(`${shown} is a symlink, and a snapshot must be a file of its own`);
    return stats ? readSnapshots(this.search.read(found), shown) : new Map();
  }

  /** Ours, but with no test file. */
  private orphans(): Found[] {
    return filesInTestFolders(this.search).filter((found) => {
      const isPresent = (path: string): boolean | undefined =>
        lstatSync(path, { throwIfNoEntry: false })?.isFile();
      if (!SNAPSHOT_NAME.test(found.path) || isPresent(found.path.replace(SNAPSHOT_NAME, '')) !== undefined)
        return false;
      return isPresent(found.path) && this.search.read(found).toString().includes(HEADING);
    });
  }

  private write({ path, checkout, stored, cases }: File, next: Snapshots, removed: number): string[] {
    const names = new Set([...cases.map(({ name }) => name), ...next.keys()]);
    const inOrder = (all: Snapshots): Snapshots =>
      new Map([...names].filter((name) => all.has(name)).map((name) => [name, all.get(name) ?? new Map()]));
    const text = snapshotsText(inOrder(next));
    if (removed === 0 && text === snapshotsText(inOrder(stored))) return [];
    if (next.size === 0) return [this.remove(path)];
    checkout.require(path, 'a snapshot file', 'move the test into the checkout');
    if (Buffer.byteLength(text) > this.search.largest)
      throw misuse(
        `${this.search.shown(path)} would be too large to read again: take snapshots of fewer cases`,
      );
    // Whoever reads it meanwhile, or after a crash, finds the old text or the new.
    const draft = resolve(dirname(path), `.${randomUUID()}.snap`);
    this.attempt(path, () => {
      try {
        writeFileSync(draft, text, { flag: 'wx' });
        renameSync(draft, path);
      } finally {
        rmSync(draft, { force: true });
      }
    });
    return [
      `wrote ${this.search.shown(path)}${removed > 0 ? `, less ${counted(removed, 'stale snapshot')}` : ''}`,
    ];
  }

  private remove(path: string): string {
    this.attempt(path, () => rmSync(path));
    return `removed ${this.search.shown(path)}, which no test uses`;
  }

  private attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      throw misuse(`${this.search.shown(path)} cannot be written (${(error as NodeJS.ErrnoException).code})`);
    }
  }
}

/** What is stored for the cases that its test file still has, skipped ones among them. */
function current({ stored, cases }: File): Snapshots {
  const kept: Snapshots = new Map();
  for (const { name, variant } of cases.filter(takesSnapshot)) {
    const parts = stored.get(name)?.get(variant);
    if (parts) kept.set(name, (kept.get(name) ?? new Map()).set(variant, parts));
  }
  return kept;
}

function copyOf(snapshots: Snapshots): Snapshots {
  return new Map([...snapshots].map(([name, variants]) => [name, new Map(variants)]));
}

function sizeOf(snapshots: Snapshots): number {
  return [...snapshots.values()].reduce((sum, { size }) => sum + size, 0);
}
