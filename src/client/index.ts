/** What the package exports. It needs only `fetch`, and loads nothing of the server. */
export { type BatchLine, SalternClient, type Targeted } from './client.js';
export type { Answerer, CallOptions, ClientOptions, Codec } from './connection.js';
export { SalternError } from './error.js';
export type * from './generated/types.js';
