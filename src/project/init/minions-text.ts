/** The minions that were found or made up, as a minions file. */
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { checkProject } from '../check/check.js';
import type { Discovery } from '../discover/discovery.js';
import type { Project } from '../project.js';
import { comment, inline, withReason } from './yaml-text.js';

export const MINIONS_FILE = 'minions.yaml';

const HEADING =
  "The minions that saltern checks. For your real ones, save the output of salt '*' grains.items here.";

/** Nothing if there are none, as when the config names the minions. */
export async function minionsText(
  project: Project,
  { minions, unreached }: Discovery,
): Promise<string | undefined> {
  if (minions.length === 0) return undefined;
  const entries = minions.map(({ value, reason }) => {
    // A formula's minion comes once for each platform, and a file lists an id only once.
    const isRepeated = minions.some((other) => other.value !== value && other.value.id === value.id);
    const id = isRepeated ? `${value.id}-${value.platform}` : String(value.id);
    return { id, line: withReason(`- ${inline(fromPlain({ ...value, id }))}`, reason.text) };
  });
  // It is an error for a listed minion to get no state, though it is none for a made-up one.
  const bytes = Buffer.from(entries.map(({ line }) => line).join('\n'));
  const { data } = await checkProject(project, { scope: { minionsFile: { path: MINIONS_FILE, bytes } } });
  const idle = new Set(data.flatMap((finding) => (finding.code === NOTHING_CHECKED ? finding.minions : [])));
  const busy = entries.filter(({ id }) => !idle.has(id));
  const lines = [
    comment(HEADING),
    ...(busy.length > 0 ? busy : entries).map(({ line }) => line),
    ...unreached.map(({ target, why }) => comment(`No minion matches ${target}: ${why}`)),
  ];
  return `${lines.join('\n')}\n`;
}
