import { Dict } from '../../../semantics/values/dict.js';
import { Merging } from '../merging.js';
import { compileRoots, dynamicEnvOf, pillarenvOf } from '../roots.js';
import type { PillarSource } from './source.js';

/** git_pillar compiles each branch as a pillar of its own, whose top file speaks only for that branch. */
export const git: PillarSource = {
  name: 'git',
  load(entry, context, _soFar, faults) {
    const merging = new Merging(context.opts);
    const pillarenv = pillarenvOf(context);
    let pillar = new Dict();
    for (const remote of entry.roots) {
      for (const name of remote.names()) {
        const saltenv = name === '__env__' ? dynamicEnvOf(context) : name;
        if (pillarenv && saltenv !== pillarenv) continue;
        const branch = {
          names: () => [saltenv],
          tree: (env: string) => (env === saltenv ? remote.tree(env) : undefined),
        };
        const opts = context.opts.copy().set('saltenv', saltenv).set('__git_pillar', true);
        const own = context.forPillar(
          new Dict(),
          opts,
          context.forPillar(new Dict(), context.forFunctions.opts),
        );
        pillar = merging.accumulate(pillar, compileRoots(own, branch, faults, { environments: [saltenv] }));
      }
    }
    return pillar;
  },
};
