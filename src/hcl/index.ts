/**
 * HCL's templates, as OpenTofu 1.11's `templatefile` renders them. This layer knows nothing of Salt or Jinja.
 *
 *   values/     the types, numbers and conversions of cty, HCL's library of values
 *   syntax/     from text to a tree
 *   runtime/    walks the tree. All that it needs from outside comes through a `Host`
 *   functions/  the standard library, by subject
 */
export type { Host, TemplateFile } from './runtime/host.js';
export { renderTemplate } from './runtime/render.js';
export { loadTfvars } from './tfvars.js';
