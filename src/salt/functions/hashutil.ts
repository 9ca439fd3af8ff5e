import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { valueError } from '../../semantics/values/exceptions.js';
import type { Minion } from '../context/minion.js';
import { HASH_FILTERS, hexDigest, toBase64 } from '../data/hashes.js';

export const HASHUTIL_FUNCTIONS: Builtins<Minion> = {
  'hashutil.base64_b64encode': HASH_FILTERS.base64_encode,
  'hashutil.base64_b64decode': HASH_FILTERS.base64_decode,
  'hashutil.base64_encodestring': builtin('instr', (_, value) => toBase64(value).replace(/.{1,76}/g, '$&\n')),
  'hashutil.base64_decodestring': HASH_FILTERS.base64_decode,
  'hashutil.md5_digest': HASH_FILTERS.md5,
  'hashutil.sha256_digest': HASH_FILTERS.sha256,
  'hashutil.sha512_digest': HASH_FILTERS.sha512,
  'hashutil.hmac_signature': HASH_FILTERS.hmac,
  'hashutil.hmac_compute': HASH_FILTERS.hmac_compute,
  'hashutil.digest': builtin('instr, checksum?', (_, value, checksum = 'md5') => {
    const name = str(checksum);
    if (!['md5', 'sha256', 'sha512'].includes(name))
      throw valueError(say`the checksum must be md5, sha256 or sha512`);
    return hexDigest(name, value);
  }),
};
