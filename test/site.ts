import { DEFAULT_LIMITS } from '../src/base/limits.js';
import { overlaid, readOverlay } from '../src/salt/files/overlay.js';
import { encodeReply, loadJson } from '../src/semantics/json/index.js';
import { Dict } from '../src/semantics/values/dict.js';
import { fromPlain } from '../src/semantics/values/plain.js';
import { answer } from '../src/service/answer.js';

function environments(filesByName) {
  const trees = new Map(
    Object.entries(filesByName).map(([name, files]) => [
      name,
      overlaid(undefined, readOverlay(Dict.of(files))),
    ]),
  );
  return { names: () => [...trees.keys()], tree: (name) => trees.get(name) };
}

/** A site in memory. `roots`, `pillarRoots` and each of `gitPillars` are `{env: {path: text}}`. */
export function memorySite({
  roots = { base: {} },
  pillarRoots = {},
  gitPillars = [],
  opts = {},
  limits = {},
  mayReadPillar = true,
} = {}) {
  return {
    snapshot: {
      revision: 'test',
      fileRoots: environments(roots),
      pillarRoots: environments(pillarRoots),
      extPillar: gitPillars.length > 0 ? [{ name: 'git', roots: gitPillars.map(environments) }] : [],
    },
    opts: fromPlain(opts),
    limits: { ...DEFAULT_LIMITS, ...limits },
    mayReadPillar,
  };
}

/** The reply or problem as plain JSON, with its `status`. `request` is an object, or JSON text. */
export function ask(route, request, site = memorySite()) {
  const json = typeof request === 'string' ? request : JSON.stringify(request);
  const { status, body } = answer(route, () => loadJson(json), site);
  return { status, ...JSON.parse(encodeReply(body)) };
}
