import { Dict } from '../../../semantics/values/dict.js';
import { decryptAll } from '../decrypt.js';
import type { PillarSource } from './source.js';

/** `salt.pillar.gpg` decrypts the pillar so far in place. It then has it merged with itself, which adds nothing. */
export const gpg: PillarSource = {
  name: 'gpg',
  load(_entry, context, soFar) {
    decryptAll(context, soFar, context.request.pillarOverride);
    return new Dict();
  },
};
