/** The text of a snapshot file. A part is stored once, with the cases that have it unless those are all. */
import { dump, load, YAMLException } from 'js-yaml';
import { Fault } from '../../../base/fault.js';
import { loadDocument } from '../../../config/document.js';
import { checkShape } from '../../../config/shape.js';
import { integer, listOf, only, text } from '../../../salt/operations/schema.js';
import { fromPlain } from '../../../semantics/values/plain.js';
import { misuse } from '../../project.js';
import type { Parts } from '../case.js';

/** The parts of each variant of each test. */
export type Snapshots = Map<string, Map<string, Parts>>;

const FORMAT = 1;
export const HEADING = '# Written by `saltern test --update`.';

interface StoredPart {
  part: string;
  only?: string[];
  text: string;
}

interface Stored {
  format: number;
  tests: { name: string; cases: string[]; parts: StoredPart[] }[];
}

const PART = only({ part: text(), 'only?': listOf(text()), text: text() });
const SHAPE = only({
  format: integer(),
  tests: listOf(only({ name: text(), cases: listOf(text()), parts: listOf(PART) })),
});

/** Fails with `bad_request`. */
export function readSnapshots(bytes: Uint8Array, path: string): Snapshots {
  const stored = parsed(loadDocument(bytes, path, (decoded) => decoded) as string, path);
  return new Map(
    stored.tests.map(({ name, cases, parts }) => {
      const variants = new Map(cases.map((variant) => [variant, [] as [string, string][]]));
      for (const { part, only = cases, text } of parts)
        for (const variant of only) variants.get(variant)?.push([part, text]);
      return [name, variants];
    }),
  );
}

function parsed(source: string, path: string): Stored {
  const damaged = (why: string, line = 1): Fault =>
    new Fault(
      'bad_request',
      `this snapshot file is damaged (${why}): restore it, or delete it and run --update`,
      {
        place: { file: path, line },
      },
    );
  let stored: Partial<Stored> | null;
  try {
    stored = load(source, { maxAliases: 0 }) as Partial<Stored> | null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw damaged(error.reason, (error.mark?.line ?? 0) + 1);
  }
  if (typeof stored?.format === 'number' && stored.format > FORMAT)
    throw misuse(`${path} has format ${stored.format}, which only a later saltern reads`);
  try {
    checkShape(SHAPE, fromPlain(stored));
  } catch (error) {
    throw error instanceof Fault ? damaged(error.message) : error;
  }
  return stored as Stored;
}

/** The same snapshots give the same text, in whatever order they were taken. */
export function snapshotsText(snapshots: Snapshots): string {
  const tests = [...snapshots].map(([name, variants]) => {
    const cases = [...variants.keys()].sort();
    const byLabel = new Map<string, Map<string, string[]>>();
    for (const variant of cases) {
      for (const [label, text] of variants.get(variant) ?? []) {
        const texts = byLabel.get(label) ?? new Map<string, string[]>();
        if (!texts.get(text)?.push(variant)) texts.set(text, [variant]);
        byLabel.set(label, texts);
      }
    }
    // The order of the states is a part of its own, so the others can stand where a reader finds them.
    const labels = [...byLabel.keys()].sort((a, b) => rankOf(a) - rankOf(b) || (a < b ? -1 : 1));
    const parts = labels.flatMap((part) =>
      [...(byLabel.get(part) ?? [])].map(([text, only]) =>
        only.length < cases.length ? { part, only, text } : { part, text },
      ),
    );
    return { name, cases, parts };
  });
  return `${HEADING}\n${dump({ format: FORMAT, tests }, { lineWidth: -1, noRefs: true })}`;
}

function rankOf(label: string): number {
  return ['order', 'state', 'file'].findIndex((word) => label.startsWith(word));
}
