/** The data of a file that holds no states, down each of its arms. */
import type { Place } from '../../../base/fault.js';
import { Plan } from '../../../jinja/forcing/plan.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed } from '../../../semantics/values/types.js';
import { slsJob } from '../../context/jobs.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Text } from '../../context/renderer.js';
import { placeOf } from '../../files/faults.js';
import { type Finding, findingFrom } from '../check/findings.js';
import { asWritten, loadBlocks, PLAIN_PIPE } from '../forced/blocks.js';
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

export type DeclarationCheck = (
  context: RenderContext,
  declaration: Declaration,
  read: ReadFile,
) => Finding[];

/** What `check` finds in each declaration, and the mistakes in the file's YAML. `context` must be traced. */
export function checkDeclarations(
  context: RenderContext,
  read: ReadFile,
  check: DeclarationCheck,
): Finding[] {
  const work = (): Finding[] =>
    outputsOf(context, read).flatMap(([output, isCertain]) => {
      const { parts, faults } = loadBlocks(context, output, isCertain);
      const found = parts.flatMap(({ data, isRepaired }) =>
        data.entries().flatMap(([id, body]) => {
          const place = placeOf(data, id);
          return check(
            context,
            { id, body, place, isWhole: !isRepaired && makeOf(place) !== 'branched' },
            read,
          );
        }),
      );
      return [...faults.map((fault) => findingFrom(fault)), ...found];
    });
  const findings = context.journal.aside(UNKNOWN, () => orElse(work, () => []));
  return read.root === 'pillar' ? findings.map(asSecret) : findings;
}

/** A pillar file is forced with its text in each place, since only that shows what is its own. No reply may have it. */
function asSecret(finding: Finding): Finding {
  if (!finding.place) return finding;
  const { source: secretSource, ...place } = finding.place;
  return { ...finding, place: { ...place, secretSource, inPillar: true } };
}

/** Each with whether every render gives it. */
function outputsOf(context: RenderContext, { file, role, root, tree, paths }: ReadFile): [Text, boolean][] {
  const pipe = renderersOf(context, file, role).join('|');
  const given = role === 'reactor' ? Dict.of({ data: UNKNOWN, tag: UNKNOWN }) : undefined;
  if (!PLAIN_PIPE.test(pipe) || pipe.includes('json')) return [];
  const sls = role === 'pillar' ? str(paths.get('sls') ?? '') : '';
  const pillarTree = root === 'pillar' ? tree : undefined;
  const job = slsJob(context, { saltenv: context.saltenv, sls, file, context: given, pillarTree });
  if (!pipe.startsWith('jinja')) return [[asWritten(job), true]];
  const runs = [...pathsThrough(context, job, new Plan(), false)];
  return runs.map(({ output, environment }) => [output, !environment.steering.hasSteered]);
}
