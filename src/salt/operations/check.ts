import type { Place } from '../../base/fault.js';
import { type Message, say } from '../../base/message.js';
import { normalizeNewlines } from '../../jinja/syntax/parse.js';
import { repr } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { textOf } from '../../semantics/values/types.js';
import { isSilenced } from '../analysis/check/comments.js';
import { Coverage, type Covered } from '../analysis/check/coverage.js';
import { type Finding, sift } from '../analysis/check/findings.js';
import { severityOf } from '../analysis/check/severity.js';
import { type CheckedTree, checkTree } from '../analysis/check/tree.js';
import { isStockFunction } from '../context/answers.js';
import type { Gap } from '../context/journal.js';
import type { RenderContext } from '../context/render-context.js';
import type { Outcome } from '../context/reuse.js';
import { textOrNothing } from '../files/faults.js';
import { identityOf } from '../files/reuse/identity.js';
import type { Session } from '../session/session.js';
import type { Patterns } from '../states/compile.js';
import { operation } from './operation.js';
import { FINDING, PLACE_FIELDS } from './reply-fields.js';
import { MASK, SLS_LIST, WEB } from './request-fields.js';
import { flag, integer, listOf, mapping, name, named, only, record, text } from './schema.js';
import { ofFindings, shownFinding } from './shown-finding.js';

/** These say how complete the check was, and nothing about the code. */
const ABOUT_THE_CHECK = new Set(['unanswered', 'unknown_branch', 'stand_in', 'inventory_gap']);

const FILE = { file: PLACE_FIELDS['file?'], root: PLACE_FIELDS['root?'] };

const COVERAGE = named(
  'Coverage',
  record(
    {
      states: integer('How many states were checked.'),
      checked: listOf(
        record(FILE),
        'The SLS files, pillar files and managed templates that rendered with no unknown value. `/project/check` tells which of their lines ran.',
      ),
      in_part: listOf(record(FILE), 'Those that depend on a call with no answer.'),
      skipped: listOf(record({ ...FILE, reason: text() }), 'Those that were not seen.'),
      unanswered: listOf(text(), 'The functions that were called and had no answer.'),
    },
    'How much was seen.',
  ),
);

/** Each of `findings` once, less those that `ignore`, the site's rules or a comment silences. */
export function heard(
  context: RenderContext,
  findings: readonly Finding[],
  ignore: Value | undefined,
): Finding[] {
  const rules = [ignore, context.site.opts.get('saltern_check_ignore')];
  return sift(findings, rules).filter((finding) => !isSilenced(context, finding));
}

/** A finding as a reply has it. */
export function replied(session: Session, finding: Finding): Dict {
  const [shown, saltenv] = [shownFinding(session, finding), saltenvOf(session, finding.place)];
  return saltenv === undefined ? shown : shown.set('saltenv', saltenv);
}

/** Several saltenvs may have a file of one path, and only its text tells which of them a place is in. */
function saltenvOf(context: RenderContext, place: Place | undefined): string | undefined {
  if (!place) return undefined;
  const { pillarRoots } = context.site.snapshot;
  const [own, all] = place.inPillar ? ['base', pillarRoots.names()] : [context.saltenv, context.saltenvs()];
  if (all.length < 2) return undefined;
  const source = place.source ?? place.secretSource;
  const bare = (text: string): string => normalizeNewlines(text.replace(/^\ufeff/, '')).trimEnd();
  const isThere = (saltenv: string): boolean => {
    const file = (place.inPillar ? pillarRoots.tree(saltenv) : context.tree(saltenv))?.file(place.file);
    return file !== undefined && (source === undefined || bare(textOrNothing(file)) === bare(source));
  };
  const found = [own, ...all].find(isThere);
  return found === own && own === 'base' ? undefined : found;
}

export interface Inspected extends CheckedTree {
  readonly coverage: Coverage;
}

/** As the warning about that file shows it. */
function shownPath(session: Session, { path, place }: Gap): string {
  return shownFinding(session, { code: 'unanswered', detail: say`${path}`, place }).get('detail') as string;
}

/** A check whose findings have the renderer's warnings about the code among them, and none that is silenced. */
export function inspect(
  session: Session,
  sls: Patterns,
  ignore: Value | undefined,
  sharesStencils = false,
): Inspected {
  const checked = checkTree(session, sls, sharesStencils);
  const { findings, walk } = checked;
  const coverage = new Coverage(session, walk, (gap) => shownPath(session, gap));
  for (const warning of session.journal.warnings.splice(0)) {
    if (ABOUT_THE_CHECK.has(warning.code)) session.journal.warnings.push(warning);
    else findings.push({ ...warning, severity: severityOf(session, warning) });
  }
  const setting = `${identityOf(session.site.opts)} ${repr(ignore ?? null)}`;
  // By index, since what is kept must hold nothing of this request.
  const hear = (): Outcome<number[]> => {
    const indexes = new Map(findings.map((finding, at) => [finding, at]));
    return { values: [], rest: heard(session, findings, ignore).map((one) => indexes.get(one) as number) };
  };
  const data = ofFindings(session, `heard ${setting}`, findings, hear).rest.map((at) => findings[at]);
  // Any other error says already why there are no states.
  if (!data.some(({ severity }) => severity === 'error'))
    data.push(...heard(session, coverage.nothingChecked(), ignore));
  return { ...checked, findings: data, coverage };
}

/** The masked warning about each. */
export function callsWithNoAnswer({ journal, mask }: Session): Message[] {
  return journal.warnings
    .filter(({ code }) => code === 'unanswered')
    .map(({ code, detail, place }) => mask.message(code, detail, place));
}

/** The functions that had no answer, sorted. They are masked, since a template can make a name from the pillar. */
function unansweredNames(session: Session): string[] {
  const names = session.journal.warnings.flatMap((warning) => {
    const { function: name } = warning.code === 'unanswered' ? warning.detail.facts : {};
    if (name === undefined || isStockFunction(session.release, name)) return name ?? [];
    return textOf(shownFinding(session, warning).get('function')) ?? [];
  });
  return [...new Set(names)].sort();
}

export function replyOf(
  session: Session,
  { findings, coverage }: Inspected,
): { data: Dict[]; coverage: Covered } {
  const reply = (): Outcome<undefined> => ({
    values: findings.map((finding) => replied(session, finding)),
    rest: undefined,
  });
  return {
    data: ofFindings(session, 'replied', findings, reply).values as Dict[],
    coverage: coverage.covered(unansweredNames(session)),
  };
}

export const check = operation({
  tag: 'Trees',
  summary: 'Find what would fail in a deploy',
  description: 'Findings are a 200 reply, also when they are errors.',
  examples: {
    'The highstate': WEB,
    'A change with a mistake': {
      sls: ['motd'],
      files: { 'motd.sls': '/etc/motd:\n  file.managed:\n    - source: salt://motd.txt\n' },
      ...WEB,
    },
  },
  request: {
    'sls?': SLS_LIST,
    'mask?': MASK,
    'ignore?': listOf(
      only({ 'code?': name("A finding's code."), 'path?': name('A glob of files.') }),
      'Findings to leave out.',
    ),
    'show_needs?': flag('Adds `needs`, whose arguments are not masked.'),
  },
  reply: {
    data: listOf(FINDING, 'The findings.'),
    coverage: COVERAGE,
    'needs?': listOf(
      mapping(),
      'With `show_needs`: the calls that had no answer, as in a `needs_answer` problem.',
    ),
  },
  mode: () => 'check',
  maskLevel: ({ mask }, site) => mask ?? site.mask,
  run(session, { sls, ignore, show_needs }) {
    const { data, coverage } = replyOf(session, inspect(session, sls, ignore, true));
    return {
      data,
      coverage: fromPlain(coverage),
      needs: show_needs ? [...session.journal.needs.values()] : undefined,
    };
  },
});
