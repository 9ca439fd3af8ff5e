/** What the package exports. It needs only `fetch`, and loads nothing of the server. */
export { type Answerer, type CallOptions, type ClientOptions, SalternClient } from './client.js';
export { SalternError } from './error.js';
export type * from './replies.js';
export type * from './requests.js';
