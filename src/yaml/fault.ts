import { Fault } from '../base/fault.js';
import { overLimit } from '../base/limits.js';
import { type Message, say } from '../base/message.js';

/** A document that Salt rejects. The detail must not quote the text, which may hold secrets. */
export function yamlFault(detail: Message, offset: number): Fault {
  return new Fault('yaml', detail, { exception: 'YAMLError', offset });
}

/** A document that Salt may read, and whose value we could not be sure of. */
export function unsupportedYaml(what: Message, offset: number): Fault {
  return new Fault('unsupported', say`${what} is not supported in YAML`, { offset });
}

export function yamlOverLimit(name: 'nesting' | 'aliases', what: Message, offset: number): Fault {
  return Object.assign(overLimit(name, what), { offset });
}

export function tooDeep(offset: number): Fault {
  return yamlOverLimit('nesting', say`the YAML nests too deeply`, offset);
}

export function tabFault(offset: number): Fault {
  return yamlFault(say`illegal tab character: indent YAML with spaces`, offset);
}

/** Salt rejects this, where other readers of YAML let the later anchor win. */
export class RepeatedAnchor extends Fault {
  constructor(offset: number) {
    super('yaml', say`an anchor of this name is already defined`, { exception: 'YAMLError', offset });
  }
}
