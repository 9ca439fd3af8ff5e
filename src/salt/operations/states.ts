import { Dict } from '../../python/values/dict.js';
import type { Operation } from '../session/session.js';
import { highData, lowChunks } from '../states/compile.js';

/** `POST /states`: high data, or low chunks for `format: low`. */
export const states: Operation = (session) =>
  Dict.of({ data: session.request.get('format') === 'low' ? lowChunks(session) : highData(session) });
