/** A made-up minion has only the id and the grains that one target asks for. A real one has more, and others. */
import { Lines } from '../../../base/lines.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { readsAsMessage } from '../../../salt/analysis/reading/names.js';
import type { Read, Scopes } from '../../../salt/analysis/reading/scopes.js';
import { platformGrains, USUAL_PLATFORM } from '../../../salt/releases/platforms.js';
import type { Dict } from '../../../semantics/values/dict.js';
import { toPlain } from '../../../semantics/values/plain.js';
import { textOf } from '../../../semantics/values/types.js';
import { OF_SYSTEM } from '../../discover/samples.js';
import { pathIn } from '../causes/data.js';
import { type Missing, missingOf } from '../causes/files.js';
import type { Finding } from '../report.js';
import type { Guess, Trial } from './trial.js';

const REMEDY = 'give the real minions with --minions';

/** A grain that the operators set themselves, such as `grains.role`. */
export const lackedGrain: Guess = ({ lookup, suggestions }, { ownGrains }) => {
  const [grain, ...below] = pathIn('grains', lookup)?.split(':') ?? [];
  if (grain === undefined || suggestions) return undefined;
  // What lies below a grain of the platform is no guess.
  if (below.length > 0 && !ownGrains.has(grain)) return undefined;
  return `the minion is made up, and a real one may have that grain: ${REMEDY}`;
};

/** An SLS or a source that is named after the minion, as in `roles.{{ role }}`, in a tree that has others of its kind. */
export const computedName: Guess = (finding, trial) => {
  const { file, line, saltenv } = finding;
  const isOfName = (finding.sls ?? finding.template ?? finding.source) !== undefined;
  const missing = isOfName && (missingOf(trial.unmasked(finding)) ?? missingGlob(finding));
  if (!missing || file === undefined || line === undefined) return undefined;
  const { workspace } = trial;
  const written = new Lines(workspace.textOf(file, missing.inPillar, saltenv) ?? '').line(line);
  if (!written.includes('{{')) return undefined;
  const [wanted, fixed] = [missing.paths[0], written.replace(/{{.*?}}/g, '')].map(asWords);
  const isFilledIn = (value: string): boolean => {
    const at = wanted.indexOf(value);
    if (at < 0 || fixed.includes(value)) return false;
    const start = wanted.slice(0, at + 1);
    return workspace.pathsOf(missing.inPillar).some((path) => asWords(path).startsWith(start));
  };
  return madeUpTexts(trial).map(asWords).some(isFilledIn)
    ? `the name comes from a made-up id or grain: ${REMEDY}`
    : undefined;
};

function missingGlob({ sls, root }: Finding): Missing | undefined {
  return sls?.endsWith('.*') ? { inPillar: root === 'pillar', paths: [sls] } : undefined;
}

/** A name's dots may have become slashes or underscores on the way. */
function asWords(text: string): string {
  return ` ${text.replace(/[\W_]/g, ' ')} `;
}

/** The processor is among them, since no sign of the tree chose it. */
function madeUpTexts(trial: Trial): string[] {
  const { request, ownGrains } = trial;
  const system = systemOf(trial);
  return textsIn([request.get('id'), toPlain(ownGrains), system?.get('cpuarch'), system?.get('osarch')]);
}

function systemOf({ request }: Trial): Dict | undefined {
  return platformGrains(textOf(request.get('platform')) ?? USUAL_PLATFORM);
}

/** A stop on purpose, or a variable that only some minions get, where the tree asks who the minion is. */
export const untakenBranch: Guess = (finding, trial) => {
  const { code, suggestions, line, column } = finding;
  const read = code === 'undefined' && !suggestions ? trial.fileOf(finding) : undefined;
  if (!read) return undefined;
  const { scopes } = read.outline;
  const failed = [...scopes.reads.values()].find(({ node }) => {
    const place = read.place(node);
    return place.line === line && place.column === column && place.endColumn === finding.end_column;
  });
  return failed && dependsOnMinion(failed, scopes)
    ? `a condition on the made-up minion's id or grains leads here: ${REMEDY}`
    : undefined;
};

/** Any minion that names only its platform has made-up grains, such as its interfaces and its manufacturer. */
export const standIn: Guess = (finding, trial) => {
  if (!trial.readsStandIn(finding)) return undefined;
  const [grain, ...below] = pathIn('grains', finding.lookup)?.split(':') ?? [];
  const isInside = below.length > 0 && !trial.ownGrains.has(grain) && !systemOf(trial)?.has(grain);
  return isInside || untakenBranch(finding, trial)
    ? "it follows from a grain that is made up: give the minion's real grains"
    : undefined;
};

function dependsOnMinion({ node, bindings, conditions }: Read, scopes: Scopes): boolean {
  if (bindings.length === 0) return readsAsMessage(node.name) && conditions.some(asksWhoItIs);
  return bindings.every(
    ({ by }) => by.kind === 'Assign' && scopes.expressions.get(by.node)?.some(asksWhoItIs),
  );
}

/** A condition on the system does not count, since each platform is one that real minions run. */
function asksWhoItIs(condition: Expr): boolean {
  const words = [
    ...findAll([condition], 'Name').map(({ name }) => name),
    ...findAll([condition], 'Getattr').map(({ attr }) => attr),
    ...findAll([condition], 'Const').flatMap(({ value }) =>
      typeof value === 'string' ? value.split('.') : [],
    ),
  ];
  return (
    words.some((word) => word === 'grains' || word === 'match') && !words.some((word) => OF_SYSTEM.test(word))
  );
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
