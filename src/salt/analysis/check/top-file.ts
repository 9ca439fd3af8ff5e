import { say } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { leftOutHint } from '../../context/saltenvs.js';
import { type Faults, itemPlace, placeOf, textOrNothing } from '../../files/faults.js';
import { findTopFile } from '../../top/file.js';
import type { Top } from '../../top/merge.js';

/** What `verify_tops` refuses at the start of a highstate, whether the target matches or not. */
export function verifyTop(top: Top, faults: Faults): void {
  for (const targets of top.values()) {
    targets.each((entries, target) => {
      const place = placeOf(targets, target);
      if (!Array.isArray(entries))
        return faults.report(say`the target '${str(target)}' needs a list of SLS names`, place);
      entries.forEach((entry, index) => {
        if (entry === '' || (entry instanceof Dict && !entry.values().every(truthy))) {
          faults.report(
            say`the target '${str(target)}' has an empty entry`,
            itemPlace(entries, index) ?? place,
          );
        }
      });
    });
  }
}

/** Warns of a top file that speaks for its own saltenv, and that Salt never reads because of `env_order`. */
export function warnOfUnreadTops(context: RenderContext, top: Top): void {
  if (context.requestedSaltenv || !truthy(context.opts.get('env_order') ?? null)) return;
  for (const saltenv of context.saltenvs()) {
    const hint = top.has(saltenv) ? undefined : leftOutHint(context, saltenv);
    const file = hint && findTopFile(context, context.tree(saltenv));
    if (!hint || !file) continue;
    const source = textOrNothing(file);
    const line = source.split('\n').findIndex((text) => text.startsWith(`${saltenv}:`)) + 1;
    const detail = say`Salt does not read the top file of the saltenv '${saltenv}'${hint}`;
    if (line > 0)
      context.warn('env_order', detail, {
        file: file.path,
        line,
        column: 1,
        endLine: line,
        endColumn: saltenv.length + 1,
        source,
      });
  }
}
