/** The data of a file that holds no states, down each of its arms. */
import type { Place } from '../../../base/fault.js';
import { Plan } from '../../../jinja/forcing/plan.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { SourceMap } from '../../../jinja/runtime/source-map.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed } from '../../../semantics/values/types.js';
import { slsJob } from '../../context/jobs.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Text } from '../../context/renderer.js';
import { placeOf } from '../../files/faults.js';
import { headOf } from '../../renderers/stage.js';
import { type Finding, findingFrom } from '../check/findings.js';
import { loadBlocks } from '../forced/blocks.js';
import { UNKNOWN } from '../forced/environment.js';
import { makeOf } from '../forced/own-text.js';
import { pathsThrough } from '../forced/paths.js';
import type { ReadFile } from './files.js';
import { renderersOf } from './syntax.js';

/** One key at the top of such a file. */
export interface Declaration {
  readonly id: Value;
  readonly body: Value;
  readonly place: Place | undefined;
  /** Whether it always has these very keys under it, so that one that is absent is missing. */
  readonly isWhole: boolean;
}

export function isUnseen(value: Value | undefined): boolean {
  return isComputed(value, UNKNOWN);
}

/** What `check` finds in each declaration, and the mistakes in the file's YAML. `context` must be traced. */
export function checkDeclarations(
  context: RenderContext,
  read: ReadFile,
  check: (context: RenderContext, declaration: Declaration) => Finding[],
): Finding[] {
  const work = (): Finding[] =>
    outputsOf(context, read).flatMap(([output, isCertain]) => {
      const { parts, faults } = loadBlocks(context, output, isCertain);
      const found = parts.flatMap(({ data, isRepaired }) =>
        data.entries().flatMap(([id, body]) => {
          const place = placeOf(data, id);
          return check(context, { id, body, place, isWhole: !isRepaired && makeOf(place) !== 'branched' });
        }),
      );
      return [...faults.map((fault) => findingFrom(fault)), ...found];
    });
  return context.journal.aside(UNKNOWN, () => orElse(work, () => []));
}

/** Each with whether every render gives it. */
function outputsOf(context: RenderContext, { file, role }: ReadFile): [Text, boolean][] {
  const pipe = renderersOf(context, file, role).join('|');
  const given = role === 'reactor' ? Dict.of({ data: UNKNOWN, tag: UNKNOWN }) : undefined;
  const job = slsJob(context, { saltenv: context.saltenv, sls: '', file, context: given });
  const text = file.text();
  if (pipe === 'yaml')
    return [[{ text, map: new SourceMap(text, [{ start: 0, end: text.length, place: headOf(job) }]) }, true]];
  if (pipe !== 'jinja|yaml') return [];
  const paths = [...pathsThrough(context, job, new Plan(), false)];
  return paths.map(({ output, environment }) => [output, !environment.steering.hasSteered]);
}
