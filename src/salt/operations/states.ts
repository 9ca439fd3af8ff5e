import { Dict } from '../../python/values/dict.js';
import type { Operation } from '../session/session.js';
import { highData, lowChunks } from '../states/compile.js';

/** `POST /states`: high data, or low chunks for `format: low`. */
export const states: Operation = (session) =>
  Dict.of({
    data:
      session.fields.get('format') === 'low'
        ? lowChunks(session, session.fields.get('sls') as string[] | undefined)
        : highData(session, session.fields.get('sls') as string[] | undefined),
  });
