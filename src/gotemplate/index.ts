/**
 * Go's `text/template`, as Go 1.26 runs it on decoded JSON.
 *
 * syntax/ turns text into a tree, which holds nothing of a render. execute.ts walks that tree, and evaluate.ts runs
 * its pipelines. values.ts has Go's values, fmt/ prints them, and functions/ has the builtins. A Fault from this
 * layer has the `offset` of its cause in the template, and its host adds the file.
 */
export { execute } from './execute.js';
export type { Host } from './host.js';
export type { Template } from './syntax/nodes.js';
export { parse } from './syntax/parser.js';
export { Lazy } from './values.js';
