import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { misuse, type Project } from '../project.js';

/** Where to look for tests. What is found there is a stranger's, so it is read only through `checkoutOf`. */
export class Search {
  /** The project's. */
  readonly folder: string;
  /** The files and folders that were named, as absolute paths. With none, a source looks in the `homes`. */
  readonly paths: readonly string[];
  /** The folders that may hold `tests/`: that of the config, the project's own, and the roots of the states. */
  readonly homes: readonly string[];
  private readonly checkouts: Checkout[];

  /** `unsaved` has an editor's texts of test files, by their absolute paths. */
  constructor(
    { folder, config }: Project,
    given: readonly string[] = [],
    readonly unsaved: ReadonlyMap<string, string> = new Map(),
  ) {
    if (folder === undefined) throw misuse('tests run only in a folder');
    this.folder = folder;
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

  /** As a TestSpan has it. */
  shown(path: string): string {
    return relative(this.folder, path).replaceAll(sep, '/') || '.';
  }
}
