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
