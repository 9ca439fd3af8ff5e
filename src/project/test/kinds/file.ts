import { didYouMean } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { placeOf, valuePlaceOf } from '../../../salt/files/faults.js';
import { isGlob } from '../../../salt/files/globs.js';
import { flag, type Input, name } from '../../../salt/operations/schema.js';
import { callOf } from '../../../salt/states/managed.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { StateFile } from '../state-files.js';
import type { Subject } from '../subject.js';
import { mayHide } from './hiding.js';
import { kind, type Mismatch } from './kind.js';
import { isNamed, select } from './selectors.js';
import { asksOfText, flawOfText, judgeText, TEXT_CHECKS } from './texts.js';

const FIELDS = {
  file: name('A path on the minion. A glob means each file that fits.'),
  'absent?': flag('`true`: no state writes it.'),
  ...TEXT_CHECKS,
};

/** These work on the file that the minion has, so its text in the end is known only there. */
const EDITING =
  /^(file\.(append|prepend|blockreplace|replace|line|comment|uncomment|keyvalue|patch|serialize)$|(ini|xml)\.)/;
const NOT_WRITING = /^file\.(absent|missing|exists|tidied)$/;

export const file = kind(FIELDS, {
  name: 'file',
  description: 'A state writes this file, with a text that has all that is asked.',
  flaw: (input) =>
    input.absent && asksOfText(input)
      ? { key: 'absent', detail: 'nothing can be asked of a file that is absent' }
      : flawOfText(input),
  judge(subject, input) {
    const { unknown } = subject.session.journal;
    const whole = subject.files.filter(({ chunk }) => !EDITING.test(callOf(chunk)));
    const files = whole.filter(({ path }) => isNamed(path, input.file, unknown));
    const selection = select(subject, Dict.of({ name: input.file }));
    const states = [...new Set([...files.map(({ chunk }) => chunk), ...selection.chunks.filter(writes)])];
    if (input.absent) return judgeAbsence(subject, input.file, states, selection.unsure.filter(writes));
    if (states.length === 0) return [noFile(subject, input.file, whole)];
    if (!asksOfText(input))
      return states.every((chunk) => subject.doubts(chunk)) ? [doubted(subject, states[0])] : [];
    const unseen = states.filter((chunk) => hidesText(chunk, files));
    if (unseen.length > 0 || files.length === 0) return [unseenText(subject, unseen[0] ?? states[0])];
    const found = files.flatMap((one) => judgeFile(subject, one, input));
    // A glob asks it of each file, so it must have seen them all.
    if (!isGlob(input.file)) return found;
    return [...found, ...judgeAbsence(subject, input.file, [], selection.unsure.filter(writes))];
  },
});

function writes(chunk: Dict): boolean {
  const call = callOf(chunk);
  return EDITING.test(call) || (call.startsWith('file.') && !NOT_WRITING.test(call));
}

/** A second `file.managed` may only set the owner or the mode. */
function hidesText(chunk: Dict, files: readonly StateFile[]): boolean {
  const call = callOf(chunk);
  if (EDITING.test(call)) return true;
  return call === 'file.managed' && chunk.has('source') && !files.some((one) => one.chunk === chunk);
}

function judgeFile(subject: Subject, one: StateFile, input: Input<typeof FIELDS>): Mismatch[] {
  const { chunk, text } = one;
  if (text === undefined) return [unseenText(subject, chunk)];
  const written = {
    text,
    label: () => one.shownPath(subject.shown),
    shown: () => one.shownText(subject.shown),
    placeAt: (offset: number) => one.placeAt(offset),
  };
  const found = judgeText(subject, written, input);
  return found.length === 0 && subject.doubtsFile(one) ? [doubted(subject, chunk, one.source)] : found;
}

function doubted(subject: Subject, chunk: Dict, template?: string): Mismatch {
  return subject.doubt(`the file of '${subject.shown.label(chunk)}'`, subject.branch(chunk, template));
}

function unseenText({ shown }: Subject, chunk: Dict): Mismatch {
  const what = `the text that '${shown.label(chunk)}' leaves with ${shown.call(chunk)}`;
  const place = valuePlaceOf(chunk, 'source') ?? placeOf(chunk, 'state');
  return { key: 'file', detail: `${what} cannot be known here: expect the state's arguments instead`, place };
}

function noFile({ shown }: Subject, path: string, files: readonly StateFile[]): Mismatch {
  const paths = files.map((one) => one.path);
  const sameName = paths.filter((other) => other.endsWith(path.slice(path.lastIndexOf('/'))));
  const near = [...new Set([...sameName.slice(0, 3), ...nearMatches(path, paths)])];
  const open = near.filter((other) => files[paths.indexOf(other)].shownPath(shown) === other);
  return { key: 'file', detail: `no state writes '${path}'${didYouMean(open)}` };
}

function judgeAbsence(
  subject: Subject,
  path: string,
  states: readonly Dict[],
  unsure: readonly Dict[],
): Mismatch[] {
  const chunk = states.at(0) ?? unsure.at(0);
  if (!chunk) return mayHide(subject, Dict.of({ name: path, function: 'file.*' }), 'absent');
  const verdict = states.length > 0 ? 'writes it' : `may write '${path}': ${subject.advice}`;
  return [
    { key: 'absent', detail: `'${subject.shown.label(chunk)}' ${verdict}`, place: placeOf(chunk, 'state') },
  ];
}
