/** How Salt would load a file as Jinja, and what Jinja would refuse in it. */
import { Fault } from '../../../base/fault.js';
import type { RenderContext } from '../../context/render-context.js';
import { textOrNothing } from '../../files/faults.js';
import type { SourceFile } from '../../files/site.js';
import { loadingFor } from '../../renderers/jinja/loading.js';
import { type Loading, templateOf } from '../../renderers/jinja/programs.js';
import { renderersFor } from '../../renderers/pipe.js';
import type { Role } from './roles.js';

/** The roles whose files Salt renders under the name of an SLS. */
const NAMED: readonly Role[] = ['state', 'orchestration', 'pillar'];

/** The renderers that a file of this role goes through. */
export function renderersOf(context: RenderContext, file: SourceFile, role: Role): string[] {
  return role === 'template' ? ['jinja'] : renderersFor(context, file);
}

/** Nothing if Jinja does not get the file's own text. */
export function loadingOf(context: RenderContext, file: SourceFile, role: Role): Loading | undefined {
  if (renderersOf(context, file, role).find((name) => name !== 'gpg') !== 'jinja') return undefined;
  return loadingFor(context, textOrNothing(file), {
    isSls: NAMED.includes(role),
    traced: true,
    secret: false,
  });
}

/** Why `file` does not compile. Its runs compile it too, and share the program. */
export function compileFault(file: SourceFile, loading: Loading, secret: boolean): Fault | undefined {
  try {
    templateOf(null, file, { ...loading, secret });
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
