import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { openSnapshot } from '../roots/snapshot.js';
import { slsNames } from '../salt/files/sls.js';
import { CATALOGS, type CatalogName } from '../salt/operations/catalog.js';
import { Dict } from '../semantics/values/dict.js';
import { type Form, type Reply, replyOf } from './reply.js';

export function listCatalog({ name, form }: { name: CatalogName; form: Form }): Reply {
  return replyOf(200, Dict.of({ data: CATALOGS[name].list() }), form);
}

export function listSls({ ref, saltenv, form }: { ref: SnapshotRef; saltenv: string; form: Form }): Reply {
  const { fileRoots, revision } = openSnapshot(ref);
  const tree = fileRoots.tree(saltenv);
  if (tree) return replyOf(200, Dict.of({ data: slsNames(tree), revision }), form);
  const suggestions = nearMatches(saltenv, fileRoots.names());
  throw new Fault('not_found', `there is no saltenv "${saltenv}"`, { suggestions });
}
