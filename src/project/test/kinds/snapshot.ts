import type { Place } from '../../../base/fault.js';
import { groupBy } from '../../../base/groups.js';
import { placeOf, valuePlaceOf } from '../../../salt/files/faults.js';
import { anything, flag } from '../../../salt/operations/schema.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { dumpReply } from '../../../yaml/dump.js';
import type { Parts } from '../case.js';
import { Shown } from '../shown.js';
import type { StateFile } from '../state-files.js';
import type { Subject } from '../subject.js';
import { mayHide } from './hiding.js';
import { kind, type Mismatch } from './kind.js';
import { hasComputed } from './patterns.js';
import { firstDifference } from './texts.js';

interface Part {
  readonly label: string;
  readonly text: string;
  /** What made the first line that `stored` does not have. */
  placeBeside(stored: string): Place | undefined;
}

const ORDER = 'order';
const HOW_TO_WRITE = 'run saltern test --update';

/** A test file writes it as the bare word. snapshots/ fills its fields in. */
export const snapshot = kind(
  { 'stored?': anything(), 'update?': flag() },
  {
    name: 'snapshot',
    description: 'The states and the rendered files are those that `--update` has stored beside the test.',
    isInternal: true,
    judge(subject, { stored, update }) {
      const doubts = doubtsOf(subject);
      if (doubts.length > 0) return doubts;
      const parts = partsOf(subject);
      if (update) subject.snapshot = parts.map(({ label, text }) => [label, text]);
      if (update) return [];
      if (stored === undefined) return [{ detail: `there is no snapshot yet: ${HOW_TO_WRITE}` }];
      return compared(parts, new Map(stored as unknown as Parts));
    },
  },
);

/** The first reason for which the minion may get something else than we see. */
function doubtsOf(subject: Subject): Mismatch[] {
  const { shown, session, run } = subject;
  const { unknown } = session.journal;
  const unsure = (what: string, place: Place | undefined): Mismatch[] => [
    { detail: `no snapshot is taken, since ${what}: ${subject.advice}`, place },
  ];
  for (const chunk of unknown ? run.chunks : []) {
    const key = chunk.keys().find((name) => hasComputed([name, chunk.get(name) ?? null], unknown));
    if (key !== undefined)
      return unsure(`a part of '${shown.label(chunk)}' is not known`, valuePlaceOf(chunk, key));
    if (subject.doubts(chunk)) return [subject.doubt(`'${shown.label(chunk)}'`, subject.branch(chunk))];
  }
  for (const file of unknown ? subject.files : []) {
    if (hasComputed(file.text, unknown))
      return unsure(
        `a part of ${file.shownPath(shown)} is not known`,
        file.placeAt(file.text?.indexOf('<computed>') ?? 0),
      );
    if (subject.doubtsFile(file))
      return [subject.doubt(`${file.shownPath(shown)}`, subject.branch(file.chunk, file.source))];
  }
  return mayHide(subject, '*', 'snapshot');
}

/** A snapshot is committed, so no setting and no option makes it show more. */
function partsOf(subject: Subject): Part[] {
  const shown = new Shown(subject.session, 'all', subject.run.visits);
  const chunks = [...subject.order.keys()];
  const states = distinct(chunks.map((chunk) => statePart(subject, shown, chunk)));
  const order = states.map(({ label }) => `${label.slice('state '.length)}\n`).join('');
  const files = subject.files.filter(
    ({ chunk, deployed: { file } }) => file.file || file.templated || !chunk.has('contents'),
  );
  return [
    { label: ORDER, text: order, placeBeside: () => undefined },
    ...states,
    ...distinct(files.map((file) => filePart(shown, file))),
  ];
}

/** Two states may write one file, and two masked IDs may look alike. */
function distinct(parts: readonly Part[]): Part[] {
  const alike = groupBy(parts, ({ label }) => label);
  const numbers = new Map(
    [...alike.values()].flatMap((all) => all.map((part, at) => [part, at + 1] as const)),
  );
  return parts.map((part) =>
    numbers.get(part) === 1 ? part : { ...part, label: `${part.label} #${numbers.get(part)}` },
  );
}

function statePart(subject: Subject, shown: Shown, chunk: Dict): Part {
  const args = subject.argumentsOf(chunk).entries();
  const texts = args.map(([key, value]) =>
    dumpReply(new Dict([shown.name(key, chunk), shown.inState(value, chunk, str(key))])),
  );
  return {
    label: `state ${shown.label(chunk)}`,
    text: `function: ${shown.call(chunk)}\n${texts.join('')}`,
    placeBeside(stored) {
      const [key = 'state'] = args.find((_, at) => !stored.includes(`\n${texts[at]}`)) ?? [];
      return valuePlaceOf(chunk, key) ?? placeOf(chunk, 'state');
    },
  };
}

/** A plain copy is in the repository already. */
function filePart(shown: Shown, file: StateFile): Part {
  const label = `file ${file.shownPath(shown)}`;
  const atState = (): Place | undefined => valuePlaceOf(file.chunk, 'source') ?? placeOf(file.chunk, 'state');
  if (file.source !== undefined && !file.deployed.file.templated)
    return { label, text: `(a copy of ${shown.source(file.source, file.chunk)})`, placeBeside: atState };
  const { text } = file;
  if (text === undefined) return { label, text: '(not rendered)', placeBeside: atState };
  const masked = file.shownText(shown);
  const placeBeside = (stored: string): Place | undefined => {
    // Masking keeps the lines, but not the columns.
    const line = masked.slice(0, firstDifference(masked, stored)).split('\n').length - 1;
    const lines = text.split('\n');
    const start = lines.slice(0, line).reduce((sum, one) => sum + one.length + 1, 0);
    const column = firstDifference(lines[line] ?? '', stored.split('\n')[line] ?? '');
    return file.placeAt(Math.min(start + column, text.length - 1));
  };
  return { label, text: masked, placeBeside };
}

function compared(parts: readonly Part[], stored: Map<string, string>): Mismatch[] {
  const labels = new Set(parts.map(({ label }) => label));
  const gone = [...stored].filter(([label]) => !labels.has(label));
  const isSameSet = gone.length === 0 && parts.length === stored.size;
  const changed = parts.flatMap(({ label, text: got, placeBeside }): Mismatch[] => {
    const expected = stored.get(label);
    // A state that comes or goes is shown once.
    if (expected === got || (label === ORDER && !isSameSet)) return [];
    const what = label === ORDER ? 'the order of the states' : label;
    const detail = `${what} ${expected === undefined ? 'is not in' : 'differs from'} the snapshot`;
    return [{ detail, expected, got, place: placeBeside(expected ?? '') }];
  });
  return [
    ...changed,
    ...gone.map(([label, expected]) => ({ detail: `${label} is only in the snapshot`, expected })),
  ];
}
