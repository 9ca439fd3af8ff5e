import { existsSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { readBytes } from '../../config/document.js';
import { misuse, type Project } from '../project.js';

/** A file, and the checkout that it may not reach out of. */
export interface Found {
  readonly path: string;
  readonly checkout: Checkout;
}

/** Where to look for tests. What is found there is a stranger's, so it is read only through `checkoutOf`. */
export class Search {
  /** The project's. */
  readonly folder: string;
  /** The files and folders that were named, as absolute paths. With none, a source looks in the `homes`. */
  readonly paths: readonly string[];
  /** The folders that may hold `tests/`: that of the config, the project's own, and the roots of the states. */
  readonly homes: readonly string[];
  /** The size of the largest file that is read. */
  readonly largest: number;
  /** The files that `read` was asked for. */
  readonly wanted = new Set<string>();
  private readonly checkouts: Checkout[];

  /** `unsaved` has an editor's texts of test files, by their absolute paths. */
  constructor(
    { folder, config }: Project,
    given: readonly string[] = [],
    readonly unsaved: ReadonlyMap<string, string> = new Map(),
  ) {
    if (folder === undefined) throw misuse('tests run only in a folder');
    this.folder = folder;
    this.largest = config.settings['limits.fleet_body'];
    this.paths = given.map((path) => resolve(folder, path));
    this.checkouts = [Checkout.around(folder)];
    for (const path of this.paths) {
      this.checkouts[0].refuseLinkOut(path);
      if (!existsSync(path) && !unsaved.has(path)) throw misuse(`${this.shown(path)} does not exist`);
    }
    const beside = config.file === undefined ? [] : [dirname(resolve(folder, config.file))];
    this.homes = [...new Set([...beside, folder, ...(config.roots.fileRoots.get('base') ?? [])])];
  }

  /** The checkout of a home, or of a folder that was named. */
  checkoutOf(folder: string): Checkout {
    const known = this.checkouts.find((checkout) => checkout.holds(folder));
    if (known) return known;
    const checkout = Checkout.around(folder);
    this.checkouts.push(checkout);
    return checkout;
  }

  /** Fails with `bad_request` unless it is a plain file of its checkout. A pipe could keep its reader waiting for ever. */
  read({ path, checkout }: Found): Buffer {
    const remedy = 'if you trust it, name the file that it leads to';
    this.wanted.add(path);
    checkout.require(path, 'a file that was found', remedy);
    const stats = existsSync(path) ? statSync(path) : undefined;
    if (stats && !stats.isFile()) throw misuse(`${this.shown(path)} is no plain file`);
    if (stats && stats.size > this.largest)
      throw misuse(`${this.shown(path)} has more than ${this.largest} bytes`);
    return readBytes(path, this.shown(path));
  }

  /** As a TestSpan has it. */
  shown(path: string): string {
    return relative(this.folder, path).replaceAll(sep, '/') || '.';
  }
}
