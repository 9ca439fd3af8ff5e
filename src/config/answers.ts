import { ANSWERS } from '../salt/operations/request-fields.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { loadDocument, readBytes } from './document.js';
import { checkShape } from './shape.js';

/** `saltern.answers`: a list like a request's `answers`, or the path of a file that holds one. */
export function readAnswers(given: Value): Dict[] {
  const what = 'the answers file';
  const answers = (typeof given === 'string' ? loadDocument(readBytes(given, what), what) : given) ?? [];
  checkShape(ANSWERS, answers, 'saltern.answers');
  return answers as Dict[];
}
