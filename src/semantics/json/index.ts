/** Python's json module, and the JSON of our own replies. */
export { dumpJson, type JsonOptions } from './dump.js';
export { InvalidJson, loadJson } from './load.js';
export { encodeReply, replyBytes } from './reply.js';
export { withoutTags, withTags } from './typed.js';
