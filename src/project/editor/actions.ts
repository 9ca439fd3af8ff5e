/** The edits that are offered for a finding: its fix, and the comment that silences it. */
import { Lines } from '../../base/lines.js';
import { type AnyNode, children } from '../../jinja/compiler/walk.js';
import { orElse } from '../../jinja/forcing/tolerance.js';
import { parse } from '../../jinja/syntax/parse.js';
import { endOfIgnoredCodes } from '../../salt/analysis/check/comments.js';
import { roleOf } from '../../salt/analysis/reading/index.js';
import { loadingOf, renderersOf } from '../../salt/analysis/reading/syntax.js';
import type { SourceFile } from '../../salt/files/site.js';
import type { Session } from '../../salt/session/session.js';
import { repr } from '../../semantics/operations/print.js';
import type { Host } from '../../service/host.js';
import { loadYaml } from '../../yaml/load.js';
import { inSession } from '../check/lines/session.js';
import { type Project, run } from '../project.js';
import { plainText } from '../sources.js';
import { Workspace } from '../workspace.js';
import type { Problem } from './problems.js';
import type { FileQuestion, Range, RootFile } from './question.js';
import { type Subject, subjectOf } from './watch/observe.js';

export interface Action {
  readonly kind: 'fix' | 'silence';
  readonly title: string;
  /** Whether it can be applied unseen. */
  readonly isSure: boolean;
  readonly range: Range;
  /** What takes the place of the range. */
  readonly text: string;
}

/** A finding's code and line. */
interface Spot {
  readonly code: string;
  readonly line: number;
}

/** A text for the line of a Spot, and the offset in that line where it goes. */
type Insertion = readonly [offset: number, text: string];

/** Silence here would hide why nothing else in the file is checked. */
const NEVER_SILENCED = ['syntax', 'limit'];

/** For each of `problems`, which are the file's. */
export async function actionsFor(
  project: Project,
  question: FileQuestion,
  problems: readonly Problem[],
): Promise<Action[][]> {
  const spots = problems.map(({ finding, range }) => ({ code: finding.code, line: range.start.line }));
  const comments = await run(project, 'findComments', { ...subjectOf(question), spots });
  return problems.map((problem, index) => {
    const isPlaced = problem.finding.line !== undefined && !NEVER_SILENCED.includes(problem.finding.code);
    return [fixOf(problem), isPlaced ? comments[index] : undefined].filter((action) => action !== undefined);
  });
}

function fixOf({ finding: { fix }, fixRange }: Problem): Action | undefined {
  if (!fix || !fixRange) return undefined;
  const title = fix.replacement.trim() === '' ? 'Remove it' : `Change to ${fix.replacement.trim()}`;
  return { kind: 'fix', title, isSure: fix.sure, range: fixRange, text: fix.replacement };
}

export function findComments(
  input: Subject & { spots: readonly Spot[] },
  host: Host,
): (Action | undefined)[] {
  const { view, root, file: path, spots } = input;
  const file = Workspace.of(view, host).fileAt(path, root === 'pillar');
  if (!file) return [];
  const outcome = inSession({ view }, host, (session) =>
    spots.map((spot): Action | undefined => {
      const found = commentFor(session, root, file, spot);
      if (!found) return undefined;
      const at = { line: spot.line, column: found[0] + 1 };
      const title = `Ignore ${spot.code} on this line`;
      return { kind: 'silence', title, isSure: false, range: { start: at, end: at }, text: found[1] };
    }),
  );
  return outcome.fault ? [] : outcome.value;
}

/** The first form of the comment that leaves what the file renders as it is. There is none in the middle of a tag. */
function commentFor(
  session: Session,
  root: RootFile['root'],
  file: SourceFile,
  { code, line }: Spot,
): Insertion | undefined {
  const text = plainText(file.text());
  const lines = new Lines(text);
  const own = lines.line(line);
  const listed = endOfIgnoredCodes(own);
  if (listed !== undefined) return [listed, `, ${code}`];

  const words = `saltern: ignore ${code}`;
  const firstHarmless = (
    read: (text: string) => string,
    forms: readonly Insertion[],
  ): Insertion | undefined => {
    const readOrNot = (source: string): string | undefined =>
      orElse(
        () => read(source),
        () => undefined,
      );
    const before = readOrNot(text);
    return forms.find(([offset, comment]) => {
      const at = lines.startOf(line) + offset;
      return before !== undefined && readOrNot(text.slice(0, at) + comment + text.slice(at)) === before;
    });
  };
  const found = roleOf(session, file, root);
  const role = found === 'data' ? 'template' : found;
  if (renderersOf(session, file, role).includes('yaml') && !/\{[{%#]/.test(text)) {
    const plain = firstHarmless((source) => repr(loadYaml(source)), [[own.length, `  # ${words}`]]);
    if (plain) return plain;
  }
  const loading = loadingOf(session, file, role);
  if (!loading) return undefined;
  const { options } = loading.syntax;
  const comment = (left: string, right: string): string =>
    `${options.comment_start_string}${left} ${words} ${right}${options.comment_end_string}`;
  return firstHarmless(
    (source) => parse(source, options, loading.dialect.tags).body.map(outline).join(''),
    [
      ...['', '+', '-'].map((right): Insertion => [own.length, `  ${comment('-', right)}`]),
      [own.length, comment('', '')],
      [Math.max(own.search(/\S/), 0), comment('', '')],
      [0, comment('', '')],
      [0, comment('-', '')],
    ],
  );
}

/** All of a syntax tree that a comment could change. */
function outline(node: AnyNode): string {
  if (node.kind === 'TemplateData') return node.data;
  if (node.kind === 'Const') return repr(node.value);
  const inside = children(node).map(outline).join('');
  return node.kind === 'Output' ? inside : `\0${node.kind}(${inside})`;
}
