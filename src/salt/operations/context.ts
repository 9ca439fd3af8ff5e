import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import { differencesOf, type Report, reportOf, reportOfImport } from '../analysis/report.js';
import { requireFile } from '../files/sls.js';
import { PROFILES } from '../releases/profiles.js';
import { Session } from '../session/session.js';
import { operation } from './operation.js';
import { problemOf } from './problem.js';
import { targetOf } from './render.js';
import { PLACE, PROBLEM } from './reply-fields.js';
import { PROFILE, TARGET_FIELDS, WEB } from './request-fields.js';
import { anything, flag, type Input, listOf, mapping, record, type Schema, text } from './schema.js';

const FIELDS = {
  ...TARGET_FIELDS,
  'imported?': flag('Report `path` as `from_sls` imports it, and not as a file template.'),
  'compare?': { ...listOf(PROFILE, 'Adds `differences` between these profiles.'), maxItems: 8 },
};

const ADDITIONS = listOf(
  text(),
  'Those of its variables that stock Salt lacks, and the `default` profile adds.',
);

const IMPORT = record({
  file: text(),
  via: text("The tag's name."),
  with_context: flag(),
  'from?': PLACE,
  variables: mapping('Its path variables.'),
  'not_in_salt?': ADDITIONS,
  'inherited?': listOf(text(), "The names of the importer's other variables that it sees."),
});

const KEYS = listOf(text());

function byProfile(schema: Schema, description: string): Schema {
  return record(Object.fromEntries(PROFILES.map((profile) => [`${profile}?`, schema])), description);
}

export const context = operation({
  tag: 'Templates',
  summary: 'Show the variables of a file and of its imports',
  description: 'Give exactly one of `sls` and `path`.',
  examples: {
    'Across releases': { sls: 'chrony.config', compare: ['salt-3000', 'salt-3007'], ...WEB },
    'A map, as an SLS imports it': {
      path: 'chrony/map.jinja',
      from_sls: 'chrony.config',
      imported: true,
      compare: ['salt-3000', 'salt-3007'],
      ...WEB,
    },
  },
  request: FIELDS,
  exactlyOne: ['sls', 'path'],
  goesWith: { from_sls: 'path', imported: 'from_sls' },
  reply: {
    data: mapping("The file's variables."),
    'not_in_salt?': ADDITIONS,
    imports: listOf(IMPORT, 'Every import and include, in order.'),
    reads: record(
      { grains: KEYS, pillar: KEYS, opts: KEYS, functions: KEYS },
      'The keys and the functions that were used.',
    ),
    'differences?': listOf(
      record({
        file: text(),
        'from?': PLACE,
        variable: text(),
        values: byProfile(anything(), 'Null where a profile lacks the variable.'),
      }),
      'With `compare`: what the profiles disagree on.',
    ),
    'failures?': byProfile(PROBLEM, 'With `compare`: the profiles under which the render fails.'),
  },
  mode: () => 'traced',
  run(session, input) {
    const { report, fault } = inspect(session, input);
    if (input.from_sls !== undefined && !input.imported) warnIfImported(session, input, report.file, fault);
    const fields = {
      ...(report.additions && { not_in_salt: report.additions }),
      imports: report.imports,
      reads: fault ? maskedReads(session, report.reads, fault) : report.reads,
      ...(input.compare && compare(session, input.compare)),
    };
    if (!fault) return { data: report.variables, ...fields };
    fault.members = { ...fault.members, variables: report.variables, ...fields };
    throw fault;
  },
});

interface Inspection {
  readonly report: Report;
  readonly fault?: Fault;
}

/** Renders the target, and reports what it had reached even if it failed. */
function inspect(session: Session, input: Input<typeof FIELDS>): Inspection {
  if (!input.imported) return inspectFile(session, input);
  const { saltenv } = session;
  const { path } = requireFile(session.requireTree(saltenv), input.path ?? '', saltenv);
  const { report, fault } = inspectFile(session, { sls: input.from_sls, context: input.context });
  const imported = reportOfImport(report, path);
  if (imported) return { report: imported, fault };
  const suggestions = [...new Set(report.imports.map((entry) => str(entry.get('file') ?? null)))].slice(0, 5);
  const missing = new Fault('not_found', say`the SLS '${String(input.from_sls)}' does not import ${path}`, {
    suggestions,
  });
  return {
    report: { ...report, file: path, variables: new Dict(), additions: undefined, imports: [] },
    fault: fault ?? missing,
  };
}

/** A file template's variables are not those of an import, so a report of the wrong kind would mislead. */
function warnIfImported(
  session: Session,
  input: Input<typeof FIELDS>,
  file: string,
  fault: Fault | undefined,
): void {
  const other = new Session(
    session.site,
    () => session.readRequest().set('on_unanswered', 'unknown'),
    'traced',
  );
  const { report } = inspectFile(other, { sls: input.from_sls });
  if (!other.journal.repeatable) session.effect();
  if (!reportOfImport(report, file)) return;
  const detail = say`the SLS '${String(input.from_sls)}' imports this file, but here it is a file template: add "imported: true" to see it as that import`;
  if (fault) fault.reword(say`${fault.detail} (${detail})`);
  else session.warn('imported_file', detail, { file, line: 1 });
}

function inspectFile(session: Session, input: Input<typeof FIELDS>): Inspection {
  const { job, run } = targetOf(session, input);
  let fault: Fault | undefined;
  try {
    run();
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit' || error.code === 'forbidden') throw error;
    fault = error;
  }
  // The render may have changed the variables that it was given.
  const given = context.read(session.readRequest()).context;
  return { report: reportOf(session, job, given, session.mask), fault };
}

/** `differences` between the profiles, and `failures` for those under which the render fails. */
function compare(session: Session, listed: readonly Value[]): { differences: Dict[]; failures?: Dict } {
  const profiles = new Set(listed.length === 1 ? [session.request.profile, ...listed] : listed);
  const reports = new Map<Value, Report>();
  const failures = new Dict();
  for (const profile of profiles) {
    const other = new Session(session.site, () => session.readRequest().set('profile', profile), 'traced');
    const { report, fault } = inspect(other, context.read(other.readRequest()));
    reports.set(profile, report);
    if (fault) failures.set(profile, problemOf(fault, other.mask));
    if (!other.journal.repeatable) session.effect();
  }
  return { differences: differencesOf(reports), failures: failures.size > 0 ? failures : undefined };
}

/** A key may be made of a pillar value, which an error must not show. */
function maskedReads(session: Session, reads: Dict, { place }: Fault): Dict {
  const masked = (keys: Value): Value =>
    (itemsOf(keys) ?? []).map((key) => session.mask.text(str(key), place));
  return Dict.from(reads.entries().map(([source, keys]) => [source, masked(keys)]));
}
