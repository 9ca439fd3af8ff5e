/** What one side of a preview could not see. An edit whose effect may lie in such a gap is not compared. */
import { encodeReply } from '../../../semantics/json/index.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import { Unknown } from '../../../semantics/values/types.js';
import { unansweredCalls, type Warning } from '../../context/journal.js';
import { GPG_CALL } from '../../renderers/gpg.js';
import type { Session } from '../../session/session.js';
import { errorsOf } from './failures.js';
import { textsOf } from './named.js';
import type { PlannedState } from './planned.js';
import type { Side } from './side.js';

export interface Gap {
  readonly root: 'states' | 'pillar';
  readonly file?: string;
  /** Of a branch. */
  readonly line?: number;
  /** Goes on a sentence that starts with the file, such as `does not render`. It quotes no value. */
  readonly why: string;
  /** `part`: some of the file's own text never ran. `files`: other files may be read there. `value`: only a value is unknown. */
  readonly hides: 'part' | 'files' | 'value';
}

export interface Unseen {
  readonly gaps: readonly Gap[];
  /** The functions that were asked for and not run, and their modules: each had no answer, or may have been given one. */
  readonly notRun: ReadonlySet<string>;
  /** The calls that had no answer, with their arguments. Not masked. */
  readonly calls: readonly string[];
}

export const FAILS = 'does not render';
/** Of Salt's own functions, only these can read the roots. */
const READS_ROOTS = /^(cp|state|slsutil|defaults|jinja|saltutil|pillar)\./;

export function unseenIn(session: Session): Unseen {
  const { journal, request, site } = session;
  const answered = [...request.answers, ...(site.answers ?? [])].map((answer) =>
    str(answer.get('fun') ?? null),
  );
  const functions = [...unansweredCalls(journal.warnings.map(({ detail }) => detail)), ...answered];
  const unread = [...journal.pillarFiles].filter(([, seen]) => !seen);
  return {
    gaps: [
      ...unread.map(([file]): Gap => ({ root: 'pillar', file, why: FAILS, hides: 'part' })),
      ...journal.warnings.flatMap((warning) => gapOf(session, warning) ?? []),
    ],
    notRun: new Set(functions.flatMap((fun) => [fun, fun.split('.')[0]])),
    calls: [...journal.needs.values()]
      .filter((call) => call.get('fun') !== GPG_CALL)
      .map((call) => encodeReply(call)),
  };
}

function gapOf({ release }: Session, { code, detail, place }: Warning): Gap | undefined {
  const { function: fun = '' } = detail.facts;
  const root = place?.inPillar || fun.startsWith('ext_pillar.') ? 'pillar' : 'states';
  const at = { root, file: place?.file } as const;
  if (code === 'unknown_branch')
    return { ...at, line: place?.line, why: 'branches on a value that is unknown here', hides: 'part' };
  if (code === 'renderer_skipped') return { ...at, why: 'has a renderer that is not run', hides: 'part' };
  // A nodegroup may be in a master's config that we were not given.
  if (code === 'bad_target') return { ...at, why: 'has a target that cannot be matched', hides: 'files' };
  // Ciphertexts are compared by their stand-ins.
  if (code !== 'unanswered' || fun === GPG_CALL) return undefined;
  if (fun === '') return { ...at, why: 'reads what only a real minion knows', hides: 'value' };
  // A template can make any other name from the pillar.
  if (!release.tables.has('modules', fun))
    return { ...at, why: 'needs a call or a file that is not here', hides: 'files' };
  return {
    ...at,
    why: `calls ${fun}, which has no answer`,
    hides: READS_ROOTS.test(fun) ? 'files' : 'value',
  };
}

/** Those of its session, and those that its errors and its states show. */
export function gapsOf({ unseen, problem, visits = [], states }: Side): Gap[] {
  const failed = visits.flatMap(({ file, rendered }) => (file && !rendered ? file.path : []));
  const fileOf = (sls: string): string | undefined => visits.find((visit) => visit.sls === sls)?.file?.path;
  // A side that got to no SLS lacks them all.
  const fatal = unseen ? [] : errorsOf(problem).map(gapOfError);
  const missing = visits.some(({ file, sls }) => !file && sls !== '*');
  return [
    ...failed.map((file): Gap => ({ root: 'states', file, why: FAILS, hides: 'part' })),
    ...fatal,
    ...(unseen?.gaps ?? []),
    ...states.filter(mayHaveGap).flatMap((state) => gapsOfState(state, fileOf)),
    ...(missing || failed.length > 0 ? [] : errorsOf(problem).filter(isOfPillar).map(gapOfError)),
  ];
}

function isOfPillar(error: Dict): boolean {
  return error.get('root') === 'pillar';
}

function gapOfError(error: Dict): Gap {
  const file = error.get('file') as string | undefined;
  return { root: isOfPillar(error) ? 'pillar' : 'states', file, why: FAILS, hides: 'files' };
}

/** A quick test that most states fail. */
function mayHaveGap({ files, args }: PlannedState): boolean {
  const source = args.get('source') ?? args.get('sources');
  const isPlain = source === undefined || (typeof source === 'string' && !source.includes(Unknown.text));
  return !isPlain || files.some(({ error, unrendered }) => error || unrendered);
}

function gapsOfState({ files, args, sls }: PlannedState, fileOf: (sls: string) => string | undefined): Gap[] {
  const gaps = files.flatMap(({ source, error, unrendered }): Gap[] => {
    if (!error && !unrendered) return [];
    const file = source ?? fileOf(sls);
    const why = error ? 'has a file that fails' : 'has a template that is not rendered here';
    if (error && source) return [{ root: 'states', file, why: FAILS, hides: 'part' }];
    return [
      { root: 'states', file, why: source ? 'is a template that is not rendered here' : why, hides: 'files' },
    ];
  });
  const source = args.get('source') ?? args.get('sources');
  const mayBeInRoots = (url: string): boolean =>
    url.startsWith(Unknown.text) || (url.startsWith('salt://') && url.includes(Unknown.text));
  if (source !== undefined && textsOf(source, Unknown.text).some(mayBeInRoots))
    gaps.push({
      root: 'states',
      file: fileOf(sls),
      why: 'has a source that rests on a call with no answer',
      hides: 'files',
    });
  return gaps;
}
