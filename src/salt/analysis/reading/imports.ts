/** Imports and includes of files that do not exist, and of names that a file does not export. */

import { didYouMean, fact, say } from '../../../base/message.js';
import { isOneSlip, nearMatches } from '../../../base/near.js';
import type { FromImport } from '../../../jinja/syntax/nodes.js';
import { dirname, normpath } from '../../../semantics/library/posixpath.js';
import type { RenderContext } from '../../context/render-context.js';
import { findFile, nearFiles } from '../../files/sls.js';
import { isRelative } from '../../renderers/jinja/environment.js';
import type { Finding } from '../check/findings.js';
import type { Link, ReadFile } from './files.js';
import { GAP, stringOf } from './patterns.js';
import type { Load } from './scopes.js';

export function brokenImports(context: RenderContext, read: ReadFile): Finding[] {
  return [...read.links].flatMap(([load, links]) => [
    ...missingFile(context, read, load, links),
    ...(load.kind === 'FromImport' ? missingExports(read, load) : []),
  ]);
}

function missingFile(context: RenderContext, read: ReadFile, load: Load, links: readonly Link[]): Finding[] {
  if (!read.isCertain || (load.kind === 'Include' && load.ignoreMissing)) return [];
  const last = links.at(-1);
  if (!last || links.some((link) => mayExist(read, link))) return [];
  const { tree, file } = read;
  const { pattern: name, node } = last;
  const folder = dirname(file.path);
  const path = isRelative(name) ? normpath(`./${folder}/${name}`) : name.replace('salt://', '');
  if (context.elsewhere(tree, path, read.root)) return [];
  const near = nearFiles(tree, path);
  // The master may serve more than the checkout, such as a formula or the operator's own data.
  const isSlip = name.startsWith('salt://') || near.some((other) => isOneSlip(path, other));
  const where = read.root === 'pillar' ? say`the pillar roots` : say`the roots`;
  return [
    {
      code: 'template_not_found',
      severity: isSlip ? 'error' : 'warning',
      detail: say`there is no template '${fact('template', name)}' in ${where}${didYouMean(near)}`,
      place: read.placeOfValue(node),
    },
  ];
}

function mayExist(read: ReadFile, { node, pattern, targets }: Link): boolean {
  if (targets.length > 0 || pattern.includes(GAP) || findFile(read.tree, pattern)) return true;
  // Salt reads a full path from the disk.
  if (pattern.startsWith('/')) return true;
  // In a file that another loads, the path variables are not its own.
  const isLoaded = read.importers.size > 0 || read.role === 'template';
  if (stringOf(node) === undefined && isLoaded) return true;
  if (!isRelative(pattern)) return false;
  // Salt starts from the `tpldir` of the latest import, which may be any.
  const ending = `/${pattern.replace(/^(\.\.?\/)+/, '')}`;
  return read.tree.paths().some((path) => `/${path}`.endsWith(ending));
}

function missingExports(read: ReadFile, load: FromImport): Finding[] {
  const target = read.targetOf(load);
  if (!target?.loading || target.outline.isOpen) return [];
  if (stringOf(load.template) === undefined && read.importers.size > 0) return [];
  const exports = target.outline.scopes.exports();
  return load.names
    .filter(({ name }) => !exports.has(name))
    .flatMap(({ name, at }): Finding[] => {
      const uses = [...read.outline.scopes.reads.values()].filter(({ bindings }) =>
        bindings.some(({ by, imported }) => by === load && imported === name),
      );
      if (uses.some(({ usage }) => usage === 'tested')) return [];
      // Jinja fails only where the name is used.
      const fails = uses.some(({ usage, bindings }) => usage === 'used' && bindings.length === 1);
      const near = nearMatches(name, exports.keys());
      const detail = say`${target.file.path} does not export '${name}'${didYouMean(near)}`;
      const place = read.place({ start: at, end: at + name.length });
      return [{ code: 'undefined', severity: fails ? 'error' : 'warning', detail, place }];
    });
}
