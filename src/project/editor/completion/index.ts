/**
 * Completion. The line at the cursor seldom parses, so it is read from its tokens, and the rest of the file is mended.
 *
 *   jinja.ts, strings.ts   in a tag: which kind of thing may come next
 *   yaml.ts, states.ts     the same between the tags
 *   probe.ts               the real value of the expression before the cursor
 *   secrecy.ts             which of its keys and values may be shown
 *
 * The other files each list one kind of candidate.
 */
import { Lines } from '../../../base/lines.js';
import type { MaskLevel } from '../../../base/mask-level.js';
import { surroundingOf } from '../../../jinja/syntax/recover.js';
import { pillarTrees } from '../../../salt/files/pillar-files.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import type { Session } from '../../../salt/session/session.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Host } from '../../../service/host.js';
import type { Minion } from '../../check/plan.js';
import { type Project, run } from '../../project.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import type { Position, PositionQuestion, Range, RootFile, Through } from '../question.js';
import { subjectOf, targetIn } from '../watch/observe.js';
import { Draft } from './draft.js';
import { fitting, type Item, type Offer } from './item.js';
import { inCode } from './jinja.js';
import { inString } from './strings.js';
import { Tag } from './tag.js';
import { Tokens } from './tokens.js';
import { inText } from './yaml.js';

export type { ItemKind } from './item.js';

export interface Completion extends Item {
  /** A change further left that must go with it. */
  readonly also?: Range & { readonly text: string };
}

export interface Completions extends Range {
  /** The likeliest first. Each replaces the range, which ends at the cursor. */
  readonly items: readonly Completion[];
  /** Whether more would fit, so that the next key must ask again. */
  readonly isPartial: boolean;
}

interface Input extends RootFile {
  readonly view: View;
  /** Absent: the View's fields describe it. */
  readonly minion?: Minion;
  readonly mask: MaskLevel;
  readonly position: Position;
  readonly through?: Through;
}

const MOST_ITEMS = 200;

/** What may be typed at a position, with the keys that the first minion has. Nothing where we know of nothing. */
export function complete(project: Project, question: PositionQuestion): Promise<Completions | undefined> {
  const { minions, saltenv, position, through } = question;
  return run(project, 'completeAt', {
    ...subjectOf(question),
    saltenv,
    position,
    through,
    minion: minions[0],
  });
}

export function completeAt(input: Input, host: Host): Completions | undefined {
  const { view, minion, mask, root, file: path, saltenv, position, through } = input;
  const workspace = Workspace.of(view, host);
  const file = workspace.fileAt(path, root === 'pillar', saltenv);
  if (!file) return undefined;
  const request = workspace.requestOf(minion).set('on_unanswered', 'unknown');
  if (view.saltenv !== undefined) request.set('saltenv', view.saltenv);
  const outcome = workspace.perform('check', request, {
    read: () => undefined,
    maskLevel: () => mask,
    run: (session) => completeIn(session, root, file, position, contextIn(through, file)),
  });
  return outcome.fault ? undefined : outcome.value;
}

/** The variables that the caller gives, if the render that it shows is of `file`. */
function contextIn(through: Through | undefined, file: SourceFile): Dict | undefined {
  const { sls, path, context } = targetIn(through);
  return path === file.path || sls === slsNameOf(file.path) ? context : undefined;
}

/** `file` is of the session's saltenv, or of its pillar roots. */
export function completeIn(
  session: Session,
  root: RootFile['root'],
  file: SourceFile,
  { line, column }: Position,
  context?: Dict,
): Completions | undefined {
  const trees =
    root === 'pillar' ? pillarTrees(session.site.snapshot) : [session.requireTree(session.saltenv)];
  const tree = trees.find((one) => one.file(file.path)?.hash === file.hash) ?? trees[0];
  if (!tree) return undefined;
  const draft = new Draft(session, tree, root, file, root === 'states' ? context : undefined);
  const lines = new Lines(draft.text);
  const cursor = lines.startOf(line) + Math.min(column - 1, lines.line(line).length);
  const offer = offerAt(draft, cursor);
  if (!offer) return undefined;
  const rangeOf = (start: number, end: number): Range => ({
    start: lines.positionOf(start),
    end: lines.positionOf(end),
  });
  const found = fitting(offer.candidates, draft.text.slice(offer.start, cursor));
  const items = found.slice(0, MOST_ITEMS).map(({ label, kind, insert, isDeprecated, detail, also }) => ({
    label,
    kind,
    insert,
    isDeprecated,
    detail: typeof detail === 'function' ? detail() : detail,
    also: also && { ...rangeOf(also.start, also.end), text: also.text },
  }));
  return { ...rangeOf(offer.start, cursor), items, isPartial: found.length > MOST_ITEMS };
}

function offerAt(draft: Draft, cursor: number): Offer | undefined {
  if (!draft.loading) return inText(draft, cursor);
  const around = surroundingOf(draft.text.slice(0, cursor), draft.options);
  if (around.kind !== 'tag') return around.kind === 'text' ? inText(draft, cursor) : undefined;
  const [tag, tokens] = [new Tag(draft, around.tokens[0].at, cursor), new Tokens(around.tokens)];
  return around.quote === undefined ? inCode(tag, tokens) : inString(tag, tokens, around.quote + 1);
}
