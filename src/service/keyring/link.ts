/**
 * A render process never learns where the keys are. It asks the server in the middle of a render, over a socket
 * of its own: a line of base64, answered by a line of JSON.
 */
import { readSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import type { Decryption } from '../../salt/files/site.js';
import type { SharedKeyring } from './gpg.js';

/** The render process's descriptor of that socket. */
export const KEYRING_LINK = 4;

const CHUNK = 64 * 1024;

/** The server's end. */
export function serveKeyring(socket: Duplex, decrypt: SharedKeyring): void {
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', async (line) => {
      const outcome = await decrypt(Buffer.from(line, 'base64').toString());
      const wire = 'plaintext' in outcome ? { plaintext: outcome.plaintext.toString('base64') } : outcome;
      socket.write(`${JSON.stringify(wire)}\n`);
    });
}

/** The render process's end. It waits for the answer. */
export function askServer(ciphertext: string): Decryption {
  writeFileSync(KEYRING_LINK, `${Buffer.from(ciphertext).toString('base64')}\n`);
  const chunk = Buffer.alloc(CHUNK);
  let line = '';
  while (!line.endsWith('\n')) {
    const length = readSync(KEYRING_LINK, chunk);
    if (length === 0) return { trouble: 'the server is stopping' };
    line += chunk.toString('latin1', 0, length);
  }
  const wire = JSON.parse(line);
  return 'plaintext' in wire ? { plaintext: Buffer.from(wire.plaintext, 'base64') } : wire;
}
