import { readFileSync } from 'node:fs';
import { Fault } from '../base/fault.js';
import type { Value } from '../semantics/values/object.js';
import { loadYaml } from '../yaml/load.js';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** Loads UTF-8 text, less its BOM. Fails with `bad_request`, which names `what` and the line. */
export function loadDocument(source: Uint8Array | string, what: string, load = loadYamlText): Value {
  const text = typeof source === 'string' ? source : decode(source, what);
  try {
    return load(text);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const lines = text.slice(0, error.offset).split('\n');
    const place = ` at line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    throw new Fault(
      'bad_request',
      `${what} cannot be read${error.offset === undefined ? '' : place}: ${error.message}`,
    );
  }
}

/** Fails with `bad_request`, which names `what` and not the path. */
export function readBytes(path: string | number, what: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Fault(
      'bad_request',
      `${what} ${code === 'ENOENT' ? 'does not exist' : `cannot be opened (${code})`}`,
    );
  }
}

function loadYamlText(text: string): Value {
  return loadYaml(text);
}

function decode(bytes: Uint8Array, what: string): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new Fault('bad_request', `${what} is not UTF-8`);
  }
}
