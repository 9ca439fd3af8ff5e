/** Python's json module, and the JSON of our own replies. */
export { dumpJson, type JsonOptions } from './json-dump.js';
export { loadJson } from './json-load.js';
export { encodeReply, replyBytes } from './json-reply.js';
