import { fromPlain } from '../../src/semantics/values/plain.js';
import { answer } from '../../src/service/answer.js';
import { ask, memorySite } from '../site.js';

/** The files of a text in which each follows a line `--- NAME`. */
export function parseFiles(text) {
  const sections = text.matchAll(/^--- (.+)\n((?:(?!--- |=> ).*\n)*)/gm);
  return Object.fromEntries([...sections].map(([, name, content]) => [name, content]));
}

/** A file's name is `[pillar:|git:][ENV:]PATH`. */
export function siteOf(files, opts) {
  const kinds = { states: { base: {} }, pillar: {}, git: {} };
  for (const [name, text] of Object.entries(files)) {
    const [, kind = 'states', env = 'base', path] = /^(?:(pillar|git):)?(?:(\w+):)?(.+)/.exec(name);
    kinds[kind][env] ??= {};
    kinds[kind][env][path] = text;
  }
  const gitPillars = Object.keys(kinds.git).length > 0 ? [kinds.git] : [];
  return memorySite({ roots: kinds.states, pillarRoots: kinds.pillar, gitPillars, opts });
}

/** The reply in Python's values, which keep key order and floats. */
export function askTree(route, files, request, opts) {
  return answer(route, () => fromPlain(request), siteOf(files, opts));
}

export function replyOf(route, files, request = {}, opts = {}) {
  return ask(route, request, siteOf(files, opts));
}
