/** What the stages of a pipe share. */

import { Fault, type Place } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { normalizeNewlines } from '../../jinja/syntax/parse.js';
import { Data, type Job, type Text } from '../context/renderer.js';

/** The first line of the job's file, for a fault that has no better place. */
export function headOf({ file, secret }: Job): Place {
  const source = secret ? undefined : normalizeNewlines(file.text());
  return { file: file.path, line: 1, column: 1, source, inPillar: secret };
}

/** For a renderer that cannot take data. */
export function textInput(input: Text | Data, job: Job, renderer: string): Text {
  if (!(input instanceof Data)) return input;
  throw new Fault('runtime', say`the renderer ${term(renderer)} needs text, not data`, {
    place: headOf(job),
  });
}

/** For a renderer that in Salt takes a `str`, such as `gpg` gives, for the path of a file. */
export function requireStream({ isString }: Text, job: Job, renderer: string): void {
  if (!isString) return;
  const advice = renderer === 'jinja' ? say`write 'jinja -s', or put it first` : say`put it first`;
  const detail = say`Salt fails here, since ${term(renderer)} takes the text of the renderer before it for a file's path: ${advice}`;
  throw new Fault('runtime', detail, { place: headOf(job) });
}
