import type { Fault } from '../base/fault.js';
import { problemOf } from '../salt/operations/problem.js';
import { replyLine } from '../semantics/json/reply.js';
import { Dict } from '../semantics/values/dict.js';
import type { Pieces } from './pool/pieces.js';
import { statusOf } from './reply.js';

export function batchLine(id: string, status: number, body: Dict): Pieces {
  return replyLine(Dict.of({ id, status }).update(body));
}

export function failedLine(id: string, fault: Fault): Pieces {
  const problem = problemOf(fault);
  return batchLine(id, statusOf(problem), problem);
}
