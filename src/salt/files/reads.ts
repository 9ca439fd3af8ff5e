/**
 * Lets a preview learn which files some work read, wherever they lie. A tree calls `noteRead` as it hands a file out,
 * and a kept result tells its files again (context/reuse.ts). A render is synchronous, so one listener is enough.
 */

/** One version of a file. */
export interface FileRead {
  readonly path: string;
  readonly hash: string;
}

/** Stands for the names of all files, which a template can list. */
export const LISTING: FileRead = { path: '', hash: 'listing' };
/** Stands for the other minions' pillars. The mine is worked out once for a fleet, so its reads are nobody's. */
export const MINE: FileRead = { path: '', hash: 'mine' };

let noted: Set<FileRead> | undefined;

export function noteRead<T extends FileRead | undefined>(file: T): T {
  if (file) noted?.add(file);
  return file;
}

export function isNotingReads(): boolean {
  return noted !== undefined;
}

/** Adds to `reads` what `work` reads, also if it fails. An outer caller hears of them too. */
export function notingReads<T>(reads: Set<FileRead>, work: () => T): T {
  try {
    return heardBy(reads, work);
  } finally {
    if (noted) for (const file of reads) noted.add(file);
  }
}

/** For work that is done once for many renders, and so belongs to none of them. */
export function unnoted<T>(work: () => T): T {
  return heardBy(undefined, work);
}

function heardBy<T>(reads: Set<FileRead> | undefined, work: () => T): T {
  const outer = noted;
  noted = reads;
  try {
    return work();
  } finally {
    noted = outer;
  }
}
