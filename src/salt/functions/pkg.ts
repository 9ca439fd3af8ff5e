/** `pkg.version_cmp`, by the rules of dpkg and of rpm. */
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import type { Minion } from '../context/minion.js';
import { CANNOT_TELL, orAsk } from './or-ask.js';

type Compare = (a: string, b: string) => number;

function order<T extends string | bigint | number>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}

const byNumber: Compare = (a, b) => order(BigInt(a), BigInt(b));

/** The first difference between two lists. The shorter is filled up with empty texts. */
function firstDifference(
  a: readonly string[],
  b: readonly string[],
  compare: (index: number) => Compare,
): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const result = compare(index)(a[index] ?? '', b[index] ?? '');
    if (result !== 0) return result;
  }
  return 0;
}

/** To dpkg, a tilde comes first, then the end, then letters, and then all else. */
function dpkgWeight(character: string): number {
  if (character === '~' || character === '') return -character.length;
  return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
}

const dpkgText: Compare = (a, b) =>
  firstDifference([...a], [...b], () => (x, y) => order(dpkgWeight(x), dpkgWeight(y)));

const dpkgPart: Compare = (a, b) =>
  firstDifference(a.split(/(\d+)/), b.split(/(\d+)/), (index) => (index % 2 ? byNumber : dpkgText));

/** Epoch, upstream version and revision. */
function dpkgParts(version: string): string[] | undefined {
  if (!/^(\d{1,9}:)?\d[a-z\d.+~-]*$/i.test(version) || version.endsWith('-')) return undefined;
  return /^(?:(\d+):)?(.+?)(?:-([^-]+))?$/.exec(version)?.slice(1);
}

/** Salt asks `apt_pkg` or else dpkg, which treat a malformed version differently. */
function dpkg(a: string, b: string): number | undefined {
  const [first, second] = [a, b].map((version) => (version === '' ? [] : dpkgParts(version)));
  if (!first || !second) return undefined;
  // What `pkg.version` gives for a package that is not installed.
  if (a === '' || b === '') return order(a, b);
  return firstDifference(first, second, () => dpkgPart);
}

/** To rpm, a tilde comes first, then the end, then letters, and then numbers. */
const rpmSegment: Compare = (a, b) => {
  const [x, y] = [a, b].map((segment) => [/^~/, /^$/, /^\D/, /^\d/].findIndex((kind) => kind.test(segment)));
  return order(x, y) || (/^\d/.test(a) ? byNumber(a, b) : order(a, b));
};

const rpmPart: Compare = (a, b) => {
  const [first, second] = [a, b].map((part) => part.match(/~|\d+|[a-z]+/gi) ?? []);
  return firstDifference(first, second, () => rpmSegment);
};

/**
 * Salt uses rpm's own library where its Python has it, and else `rpm_vercmp`, to which it gives version and release as
 * one text. So `1.0-2` is older than `1.0.1-1` on one minion and newer on another, and only what both agree on counts.
 */
function rpm(a: string, b: string): number | undefined {
  const [first, second] = [a, b].map((text) => /^(?:(\d+):)?([\w.+~]+)(?:-([\w.+~]+))?$/.exec(text));
  if (!first || !second) return undefined;
  const withRelease = first[3] !== undefined && second[3] !== undefined;
  const [x, y] = [first, second].map((parts) => [parts[2], withRelease ? parts[3] : '']);
  const [apart, joined] = [firstDifference(x, y, () => rpmPart), rpmPart(x.join('-'), y.join('-'))];
  return byNumber(first[1] ?? '0', second[1] ?? '0') || (apart === joined ? apart : undefined);
}

const BY_FAMILY = new Map<Value | undefined, typeof dpkg>([
  ['Debian', dpkg],
  ['RedHat', rpm],
  ['Suse', rpm],
]);

export const PKG_FUNCTIONS = orAsk({
  // pkg.version_cmp('1.2~rc1', '1.2') -> -1
  'pkg.version_cmp': builtin(
    'pkg1?, pkg2?, ignore_epoch?, **kwargs',
    (minion: Minion, first, second, ignoreEpoch = false) => {
      minion.read('grains', ['os_family']);
      const compare = BY_FAMILY.get(minion.grains.get('os_family'));
      // zypper's module has other names for the two.
      if (!compare || first === undefined || second === undefined) return CANNOT_TELL;
      const [a, b] = [first, second].map((version) =>
        truthy(ignoreEpoch) ? str(version).replace(/^[^:]*:/, '') : str(version),
      );
      return compare(a, b) ?? CANNOT_TELL;
    },
  ),
});
