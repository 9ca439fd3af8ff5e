/** What each file of the states is for, as the reading of the whole tree finds it. */
import { checkShape } from '../config/shape.js';
import { type Role, roleOf, stateTopOf } from '../salt/analysis/reading/roles.js';
import { renderersOf } from '../salt/analysis/reading/syntax.js';
import type { SourceFile } from '../salt/files/site.js';
import { findSls } from '../salt/files/sls.js';
import { MINION_FIELDS } from '../salt/operations/request-fields.js';
import { only } from '../salt/operations/schema.js';
import { engineClaiming, isEngine } from '../salt/renderers/registry.js';
import type { Session } from '../salt/session/session.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Host } from '../service/host.js';
import { type Body, parseBody } from '../service/request.js';
import { readTreeOf } from './check/lines/files.js';
import { keyOf } from './check/lines/located.js';
import { inSession } from './check/lines/session.js';
import { type Scope, scopeOf, type View } from './view.js';
import { Workspace } from './workspace.js';

export interface FileRole {
  readonly file: string;
  readonly role: Role;
  readonly sls?: string;
  readonly engine?: string;
}

export interface Roles {
  readonly data: readonly FileRole[];
  readonly top: string;
  readonly revision: string;
}

export const ROLES_REQUEST = only({
  'saltenv?': { ...MINION_FIELDS['saltenv?'], description: 'Default: `base`.' },
  'revision?': MINION_FIELDS['revision?'],
  'files?': MINION_FIELDS['files?'],
});

/** Fails with `bad_request`. */
export function readRolesRequest(body: Body, host: Host): Scope {
  const request = parseBody(body, host);
  checkShape(ROLES_REQUEST, request);
  return scopeOf(request as Dict);
}

/** Where reading the whole tree passes a limit, each file has the role that its own path and text give it. */
export function listRoles({ view }: { view: View }, host: Host): Roles {
  const workspace = Workspace.of(view, host);
  const read = readTreeOf({ view }, host)?.byKey;
  const outcome = inSession({ view }, host, (session) => {
    const tree = session.requireTree(session.saltenv);
    const files = tree.paths().flatMap((path) => tree.file(path) ?? []);
    const data = files.map((file): FileRole => {
      const role = read?.get(keyOf({ root: 'states', file: file.path }))?.role ?? roleOf(session, file);
      // A dot in a path is read as a slash, so such a name leads to another file or to none.
      const name = workspace.slsAt(file.path);
      const sls = name !== undefined && findSls(tree, name)?.path === file.path ? name : undefined;
      return { file: file.path, role, sls, engine: engineOf(session, file, role) };
    });
    return { data, top: stateTopOf(session), revision: workspace.snapshot.revision };
  });
  if (outcome.fault) throw outcome.fault;
  return outcome.value;
}

function engineOf(session: Session, file: SourceFile, role: Role): string | undefined {
  if (role === 'data') return engineClaiming(file.path)?.name;
  return role === 'import' ? 'jinja' : renderersOf(session, file, role).find(isEngine);
}
