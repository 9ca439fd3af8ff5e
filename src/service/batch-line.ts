import type { Fault } from '../base/fault.js';
import { encodeReply } from '../python/json/index.js';
import { Dict } from '../python/values/dict.js';
import { problemOf } from '../salt/operations/problem.js';
import { statusOf } from './reply.js';

export function batchLine(id: string, status: number, body: Dict): string {
  return `${encodeReply(Dict.of({ id, status }).update(body))}\n`;
}

export function failedLine(id: string, fault: Fault): string {
  const problem = problemOf(fault);
  return batchLine(id, statusOf(problem), problem);
}
