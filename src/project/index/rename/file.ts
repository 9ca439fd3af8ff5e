/** The edits for an SLS or a source that moves. */
import { spannedText } from '../../../base/spans.js';
import { type ReadFile, readLinked, type Use } from '../../../salt/analysis/reading/index.js';
import { usesOf } from '../../../salt/analysis/reading/uses.js';
import { findSls, slsNameOf } from '../../../salt/files/sls.js';
import { basename, normpath } from '../../../semantics/library/posixpath.js';
import { holds, isComputed, isOpen, LEADING, meansFile, pathInUrl, type Root, spanOf } from '../model.js';
import { findIn } from '../tree.js';
import { type Change, changedTree, Refusal } from './change.js';
import type { Plan } from './plan.js';

type Move = NonNullable<Change['move']>;

const PATH = /^[\p{L}\p{N}_.@+-]+(\/[\p{L}\p{N}_.@+-]+)*$/u;

/** `name` is a path in the root, or for an SLS its name. */
export function renameFile(plan: Plan, root: Root, from: string, name: string): Move {
  const { index } = plan;
  const [tree] = findIn(index.session, { root, file: from }) ?? [];
  if (!tree?.file(from)) throw new Refusal(`there is no file '${from}' in the roots`);
  if (from === 'top.sls' || from.startsWith('_')) throw new Refusal('Salt finds this file by its path');
  const to = targetOf(from, name);
  const isTaken =
    tree.file(to) || (to.endsWith('.sls') && ![undefined, from].includes(findSls(tree, slsNameOf(to))?.path));
  if (isTaken || tree.paths().some((path) => path.startsWith(`${to}/`) || to.startsWith(`${path}/`)))
    throw new Refusal(`'${name}' is there already`);

  const move = { root, from, to };
  const own = index.files.find((read) => read.root === root && read.file.path === from);
  if (own) keepTargets(plan, own, move);
  const uses = index.uses.filter((use) => meansFile(use, root, from) && !plan.isEdited(use));
  for (const use of uses) {
    if (isOpen(use)) continue;
    if (use.patterns.length === 1 && !isComputed(use) && !isFolderOrGlob(use, from))
      rewrite(plan, use, nameFor(use, to));
    else if (!isGlobOfBoth(use, move))
      plan.refuse(
        use,
        `${isFolderOrGlob(use, from) ? 'takes all that fits' : 'computes'} a name that can be this file's`,
      );
  }
  const open = uses.filter(isOpen);
  refuseIfNamedAsData(plan, move, open);
  plan.unproved.push(...open.filter((use) => !plan.isReached(use)).map((use) => index.spanOf(use)));
  return move;
}

function targetOf(from: string, name: string): string {
  const given = name.replace(/^salt:\/\//, '');
  const isName = from.endsWith('.sls') && !given.endsWith('.sls');
  const to = isName
    ? given.replaceAll('.', '/') + (from.endsWith('/init.sls') ? '/init.sls' : '.sls')
    : given;
  if (
    !PATH.test(to) ||
    normpath(to) !== to ||
    to.startsWith('../') ||
    (to.endsWith('.sls') && to.slice(0, -4).includes('.'))
  )
    throw new Refusal(`'${name}' is no plain ${isName ? 'name of an SLS' : 'path inside the roots'}`);
  return to;
}

function isFolderOrGlob({ kind, patterns: [pattern], place }: Use, path: string): boolean {
  return kind === 'url'
    ? !pattern.includes('\0') && pathInUrl(pattern) !== path
    : !!place.literal && /[\0?[]/.test(pattern);
}

/** Such as `app.*` in a top file. */
function isGlobOfBoth(use: Use, { root, from, to }: Move): boolean {
  return use.kind !== 'url' && isFolderOrGlob(use, from) && meansFile({ ...use, files: [] }, root, to);
}

function nameFor({ kind, patterns: [old] }: Use, path: string): string {
  if (kind === 'url') return `salt://${path}${/\?.*/.exec(old)?.[0] ?? ''}`;
  return kind === 'import' ? path : slsNameOf(path);
}

/** A name that starts from `tpldir` or with a dot keeps its start, if the new name has that too. */
function rewrite(plan: Plan, use: Use, name: string): void {
  const { kind, read, place, patterns, files } = use;
  const written = spannedText(place) ?? '';
  const old = kind === 'import' ? (files[0] ?? patterns[0]) : patterns[0];
  const separator = kind === 'url' || kind === 'import' ? '/' : '.';
  const [oldSteps, newSteps] = [old.split(separator), name.split(separator)];
  const shared = Math.min(
    oldSteps.findIndex((step, at) => step !== newSteps[at]) >>> 0,
    oldSteps.length - 1,
    newSteps.length - 1,
  );
  const [oldEnd, newEnd] = [oldSteps, newSteps].map(
    (steps) => separator + steps.slice(shared).join(separator),
  );
  const span = plan.index.spanOf(use);
  const isExpression =
    !place.literal &&
    [...read.outline.scopes.expressions.keys()].some((node) => {
      const own = spanOf(read.placeOfValue(node));
      return holds(own, span.start) && holds(own, span.end);
    });
  const quote = isExpression ? (/['"]$/.exec(written)?.[0] ?? '') : '';
  const keepsStart = shared > 0 && written.endsWith(oldEnd + quote) && (!isExpression || quote !== '');
  if (keepsStart) plan.edit(span, written.slice(0, -(oldEnd + quote).length) + newEnd + quote);
  else plan.edit(span, isExpression ? `'${name}'` : name);
}

/** What the file names from its own folder must stay the same from the new one. */
function keepTargets(plan: Plan, read: ReadFile, move: Move): void {
  const tree = changedTree(read.tree, move.root, { edits: [], move });
  const moved = readLinked(plan.index.session, tree, move.root, tree.file(move.to) ?? read.file);
  const leading = (uses: Use[]): Use[] => uses.filter(({ kind }) => LEADING.includes(kind));
  const after = leading(usesOf(moved));
  for (const use of leading(usesOf(read))) {
    const now = after.find(
      ({ kind, place }) =>
        kind === use.kind && place.line === use.place.line && place.column === use.place.column,
    );
    const isSame =
      now?.patterns[0] === use.patterns[0] && (use.kind !== 'import' || `${now.files}` === `${use.files}`);
    if (!now || isSame) continue;
    if (isComputed(use) || use.patterns.length > 1)
      plan.refuse(use, 'computes a name from the path of its file');
    const whole = { ...use, patterns: [''], files: [] };
    rewrite(plan, whole, use.kind === 'import' ? (use.files[0] ?? use.patterns[0]) : use.patterns[0]);
  }
  // Outside any arm, the comparison sees what becomes of the variable.
  for (const { node, bindings } of read.outline.scopes.reads.values()) {
    const at = { read, place: read.placeOfValue(node) };
    const differs = bindings.length === 0 && read.paths.get(node.name) !== moved.paths.get(node.name);
    if (differs && !plan.isEdited(at) && !plan.isReached(at) && plan.index.armsAround(at).length > 1)
      plan.refuse(at, `uses ${node.name}, which would change, in an arm that no minion takes`);
  }
}

/** A name that is computed whole may come from a list or a map, as with TOFS, where we cannot edit it. */
function refuseIfNamedAsData(plan: Plan, { root, from }: Move, open: readonly Use[]): void {
  const isEdited = (file: string): boolean => plan.edits.some((edit) => edit.file === file);
  const { mentions } = plan;
  const named = [
    ...mentions.ofFile(root, from),
    ...(from.endsWith('.sls')
      ? mentions.ofSls(root, from).filter(({ by }) => !by.root || !by.path.endsWith('.sls'))
      : []),
    ...(from.endsWith('.sls') && open.length > 0
      ? mentions.of(slsNameOf(from)).filter(({ by }) => by.root === 'pillar')
      : []),
  ];
  const left = named.find(({ by, word }) => {
    if (/\.(md|rst)$|README/.test(by.path) || isEdited(by.path) || (by.root === root && by.path === from))
      return false;
    const isCode = by.root !== 'states' || /\.(sls|jinja|ya?ml|json|py)$/.test(by.path);
    return isCode && (word !== basename(from) || open.length > 0 || by.path.endsWith('.py'));
  });
  if (left)
    throw new Refusal(`${left.by.path} has '${left.word}' where we cannot tell that it means this file`);
}
