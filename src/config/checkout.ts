import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, relative, resolve } from 'node:path';
import { Fault } from '../base/fault.js';
import { gitTop, holdsFile, isWithin, realPlace } from '../roots/volumes/folders.js';
import { readBytes } from './document.js';

/**
 * The files that a stranger may have written, as in a pull request. Whatever is found there, and not named by the
 * operator, may reach only what the checkout holds. Every failure is a `bad_request` Fault.
 */
export class Checkout {
  /** The git checkout that holds `folder`, or else `folder` alone. */
  static around(folder: string): Checkout {
    const real = realPlace(resolve(folder));
    const top = gitTop(real);
    // Many keep their home folder in git, which does not make it part of each archive that they unpack there.
    const isCheckout = top !== undefined && (top === real || !isWithin(top, realPlace(homedir())));
    return new Checkout(isCheckout ? top : real, isCheckout, false);
  }

  private constructor(
    /** Its real path. */
    readonly top: string,
    readonly isGit: boolean,
    private readonly isTrusted: boolean,
    /** A copy of it at another revision, which counts as a part of it. */
    private readonly copy?: Checkout,
  ) {}

  /** An operator who names a config that lies in the checkout vouches for all of it. */
  withNamedConfig(file: string): Checkout {
    return new Checkout(this.top, this.isGit, this.holds(dirname(resolve(file))), this.copy);
  }

  withCopy(copy: Checkout): Checkout {
    return copy === this ? this : new Checkout(this.top, this.isGit, this.isTrusted, copy);
  }

  /** Whether `path`, which need not exist, lies in it once its links are followed. `.git` does not. */
  holds(path: string): boolean {
    return holdsFile(this.top, realPlace(resolve(path))) || (this.copy?.holds(path) ?? false);
  }

  /** Whether `path`, which it holds, lies in a submodule or in another clone. */
  isInOtherRepository(path: string): boolean {
    const top = gitTop(realPlace(path));
    return top !== undefined && !isWithin(top, this.top);
  }

  /** For a path that was found. `remedy` says how the operator can allow it. */
  require(path: string, what: string, remedy: string): void {
    if (this.isTrusted || this.holds(path)) return;
    throw new Fault('bad_request', `${what} (${shown(path)}) leads out of the checkout: ${remedy}`);
  }

  /** The way to read any file that was found. */
  read(path: string, remedy: string): Buffer {
    this.require(path, 'a file that was found', remedy);
    return readBytes(path, shown(path));
  }

  /**
   * For a path that the operator named. A stranger can put a symlink in the place of `minions.yaml` or `states`, so
   * no link on the way may lead out of this checkout, or out of any other that it lies in.
   */
  refuseLinkOut(path: string): void {
    for (let step = resolve(path); step !== dirname(step); step = dirname(step)) {
      if (!isLink(step)) continue;
      const folder = realPlace(dirname(step));
      const top = gitTop(folder) ?? (isWithin(this.top, folder) ? this.top : undefined);
      if (top === undefined || (this.isTrusted && top === this.top)) continue;
      if (holdsFile(top, realPlace(step))) continue;
      throw new Fault(
        'bad_request',
        `${shown(step)} is a symlink that leads out of its checkout: if you trust it, name the path that it leads to`,
      );
    }
  }
}

/** The way to read a file that an option names. `-` is standard input. */
export function readNamedFile(path: string, what: string): Buffer {
  if (path === '-') return readBytes(0, what);
  Checkout.around('.').refuseLinkOut(path);
  return readBytes(path, what);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    // Whatever reads the path says what is wrong with it.
    return false;
  }
}

function shown(path: string): string {
  return relative('.', path) || '.';
}
