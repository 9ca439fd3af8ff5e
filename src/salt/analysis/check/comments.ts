/** The comment `# saltern: ignore CODE`, which silences a finding on its own line or on the next. */
import type { Place } from '../../../base/fault.js';
import { Lines } from '../../../base/lines.js';
import { normalizeNewlines } from '../../../jinja/syntax/parse.js';
import type { RenderContext } from '../../context/render-context.js';
import { textOrNothing } from '../../files/faults.js';
import { pillarTrees } from '../../files/pillar-files.js';
import type { Finding } from './findings.js';

/** It fits Jinja's `{# ... #}` too. Whatever follows the codes is the author's reason. */
const COMMENT = /#[-+]?\s*saltern:\s*ignore(?:\s+(\w+(?:\s*,\s*\w+)*)|\s*(?:[-+]?#\}|$))/;
const ONLY_A_COMMENT = /^\s*\{?#/;

export function isSilenced(context: RenderContext, { code, place }: Finding): boolean {
  const source = place && sourceAt(context, place);
  if (!place || source === undefined) return false;
  const lines = linesOf(context, source);
  const [above, own] = [lines.line(place.line - 1), lines.line(place.line)];
  return [own, ONLY_A_COMMENT.test(above) ? above : ''].some((line) => {
    const found = COMMENT.exec(line);
    return found !== null && (found[1]?.split(/\s*,\s*/).includes(code) ?? true);
  });
}

/** Where a further code would go, if `line` has the comment with some codes. */
export function endOfIgnoredCodes(line: string): number | undefined {
  const found = COMMENT.exec(line);
  return found?.[1] ? found.index + found[0].length : undefined;
}

const linesBySource = (): Map<string, Lines> => new Map();

/** One file may have thousands of findings, so its lines are found once. */
function linesOf(context: RenderContext, source: string): Lines {
  const known = context.memo(linesBySource);
  const lines = known.get(source) ?? new Lines(source.includes('saltern:') ? normalizeNewlines(source) : '');
  known.set(source, lines);
  return lines;
}

/** A place in the pillar never carries its text, and nor does one that stands for a whole file. */
function sourceAt(context: RenderContext, { file, source, inPillar }: Place): string | undefined {
  if (source !== undefined) return source;
  const trees = inPillar
    ? pillarTrees(context.site.snapshot)
    : [context.saltenv, ...context.saltenvs()].map((name) => context.tree(name));
  const found = trees.map((tree) => tree?.file(file)).find(Boolean);
  return found && textOrNothing(found);
}
