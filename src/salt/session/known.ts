import { Fault } from '../../base/fault.js';
import type { RenderContext } from '../context/render-context.js';
import type { Known } from '../data/mask.js';
import { unnoted } from '../files/reads.js';
import { findSls } from '../files/sls.js';
import { knownFunctions } from '../functions/known.js';

/** What the caller knows without the pillar, so that masking can leave it alone. `source` is the request's own template. */
export function knownTo(context: RenderContext, source: string | undefined): Known {
  return {
    hasSecretFiles: !context.site.samplePillar,
    hasOwnText: source !== undefined,
    // A preview must not take the file for one that the minion read.
    isName(text) {
      return unnoted(() => isName(context, text));
    },
    textsAt(path) {
      const saltenvs = [...new Set([context.saltenv, ...context.saltenvs()])];
      const texts = saltenvs.flatMap((saltenv) => textAt(context, saltenv, path) ?? []);
      return source === undefined ? texts : [source, ...texts];
    },
  };
}

function isName(context: RenderContext, text: string): boolean {
  const tree = context.tree(context.saltenv);
  const isSls = tree !== undefined && findSls(tree, text) !== undefined;
  return isSls || context.saltenvs().includes(text) || isOwnFunction(context, text);
}

function isOwnFunction(context: RenderContext, text: string): boolean {
  const [, module, fun] = /^(\w+)\.(\w+)$/.exec(text) ?? [];
  return (
    module !== undefined &&
    knownFunctions(context)
      .custom(module)
      .some(({ functions }) => functions.has(fun))
  );
}

function textAt(context: RenderContext, saltenv: string, path: string): string | undefined {
  try {
    return context.tree(saltenv)?.file(path)?.text();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}
