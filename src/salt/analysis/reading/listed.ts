/** The SLS files that a top file lists, and those that a pillar file includes, down each of their arms. */
import type { Place } from '../../../base/fault.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { findGap } from '../../context/elsewhere.js';
import type { RenderContext } from '../../context/render-context.js';
import { itemPlace } from '../../files/faults.js';
import { isGlob } from '../../files/globs.js';
import type { Tree } from '../../files/site.js';
import { findSls, missingSls, pathsOfSls } from '../../files/sls.js';
import { type Finding, findingFrom } from '../check/findings.js';
import { lacking } from '../forced/harvest.js';
import { isOwnText } from '../forced/own-text.js';
import { type Declaration, isUnseen } from './declarations.js';
import type { ReadFile } from './files.js';

/** A declaration of a top file is one saltenv's targets. */
export function checkTargets(context: RenderContext, { id, body }: Declaration, read: ReadFile): Finding[] {
  const saltenv = str(id);
  const tree =
    read.root === 'pillar' ? context.site.snapshot.pillarRoots.tree(saltenv) : context.tree(saltenv);
  if (!tree || !(body instanceof Dict)) return [];
  return body.values().flatMap((listed) => {
    const entries = itemsOf(listed) ?? [];
    const isOptional = entries.some((entry) => entry instanceof Dict && entry.has('ignore_missing'));
    return isOptional ? [] : missingFrom(context, { tree, root: read.root, saltenv }, entries);
  });
}

export function checkIncludes(context: RenderContext, { id, body }: Declaration, read: ReadFile): Finding[] {
  const { pillarRoots } = context.site.snapshot;
  const saltenv = pillarRoots.names().find((name) => pillarRoots.tree(name) === read.tree) ?? 'base';
  return id === 'include' ? missingFrom(context, { ...read, saltenv }, itemsOf(body) ?? []) : [];
}

interface Searched {
  readonly tree: Tree;
  readonly root: ReadFile['root'];
  readonly saltenv: string;
}

function missingFrom(
  context: RenderContext,
  { tree, root, saltenv }: Searched,
  entries: readonly Value[],
): Finding[] {
  return entries.flatMap((sls, index) => {
    const place: Place | undefined = itemPlace(entries, index);
    // A relative name depends on the name under which its file was reached.
    if (typeof sls !== 'string' || sls.startsWith('.') || isGlob(sls) || isUnseen(sls) || !isOwnText(place))
      return [];
    if (findSls(tree, sls) || findGap(context, { tree, paths: pathsOfSls(sls), root })) return [];
    const fault = missingSls(tree, { sls, saltenv }, place, root === 'pillar' ? 'pillar SLS' : 'SLS');
    return lacking(tree, sls.replaceAll('.', '/'), sls, findingFrom(fault));
  });
}
