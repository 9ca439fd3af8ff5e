/** One route's answer for one minion of a project. */
import { asListed } from '../salt/fleet/listed.js';
import type { Route } from '../salt/operations/registry.js';
import { deepCopy } from '../semantics/values/copy.js';
import { Dict } from '../semantics/values/dict.js';
import { textOf } from '../semantics/values/types.js';
import { answer } from '../service/answer.js';
import type { Host } from '../service/host.js';
import { type Packed, pack, unpack } from '../service/pack.js';
import { checkRequest } from '../service/request.js';
import { misuse } from './project.js';
import type { View } from './view.js';
import { Workspace } from './workspace.js';

export type { Route };

interface Input {
  readonly view: View;
  readonly route: Route;
  /** The route's own fields of the request. */
  readonly own: Packed;
}

interface Shown {
  readonly failed: boolean;
  /** The route's reply, or its problem. */
  readonly body: Packed;
  readonly notes: readonly string[];
}

export function showMinion({ view, route, own }: Input, host: Host): Shown {
  const workspace = Workspace.of(view, host);
  const request = described(workspace).update(unpack(own) as Dict);
  checkRequest(route, request);
  const { status, body } = answer(route, () => deepCopy(request) as Dict, workspace.site);
  return { failed: status !== 200, body: pack(body), notes: workspace.inventoryNotes() };
}

/** The shared fields, with what a minions file says of the one that they name. */
function described(workspace: Workspace): Dict {
  const { inventory, view } = workspace;
  const request = workspace.request(Dict.of({ platform: view.platforms?.[0] }));
  const named =
    inventory || request.has('grains') ? undefined : workspace.roster?.find(textOf(request.get('id')) ?? '');
  if (named) return request.update(asListed(named, request));
  if (!inventory || !view.minionsFile || request.has('grains')) return request;
  const [id, [first, second]] = [textOf(request.get('id')), inventory.minions];
  if (id === undefined && second) throw misuse(`name one of the minions with --id, such as ${first.id}`);
  return request.update(asListed(inventory.require(id ?? first.id), request));
}
