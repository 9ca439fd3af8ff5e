import { Dict } from '../../python/values/dict.js';
import type { Operation } from '../session/session.js';

/** `POST /pillar`: the pillar that the other routes give this request, as `pillar.items`. */
export const pillar: Operation = (session) => Dict.of({ data: session.pillar });
