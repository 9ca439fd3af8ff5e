import type { Fault } from '../base/fault.js';
import { encodeReply } from '../python/json/index.js';
import { Dict } from '../python/values/dict.js';
import { problemOf, statusOf } from '../salt/operations/problem.js';

export function batchLine(id: string, status: number, body: Dict): string {
  return `${encodeReply(Dict.of({ id, status }).update(body))}\n`;
}

export function failedLine(id: string, fault: Fault): string {
  return batchLine(id, statusOf(fault.code), problemOf(fault));
}
