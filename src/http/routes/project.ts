import { checkProject } from '../../project/check/check.js';
import { PROJECT_CHECK_REQUEST } from '../../project/check/question.js';
import { run } from '../../project/project.js';
import { FINDING, PLACE_FIELDS, REVISION, WARNING } from '../../salt/operations/reply-fields.js';
import { choice, flag, integer, listOf, named, record, text } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { replyOf } from '../../service/reply.js';
import { bodyOf, formOf, send } from '../media.js';
import { type HttpRoute, projectOf } from './route.js';

const FLEET_FINDING = named('FleetFinding', {
  type: 'object',
  properties: {
    ...FINDING.properties,
    excerpt: text("A state file's lines around the finding."),
    minions: listOf(text(), 'Those that have it. None if it was found with no minion.'),
  },
  required: [...(FINDING.required ?? []), 'minions'],
});

const LINES = named(
  'LineCounts',
  record(
    {
      ran: integer('Those that ran for a minion.'),
      read: integer('Those that were checked with no minion.'),
      not_seen: integer(),
    },
    'How many lines were seen, and how. Blank lines are not counted.',
  ),
);

const RANGE = listOf(integer(), 'The first and the last line.');

const ARM = named(
  'CoveredArm',
  record(
    {
      kind: choice(
        ['file', 'if', 'else', 'loop', 'rest', 'macro'],
        '`rest` follows a `break` or `continue`.',
      ),
      'condition?': text(
        "The test of an `if`, a loop's items or a macro's name. A pillar file's are left out.",
      ),
      line: integer(),
      column: integer(),
      end_line: integer(),
      end_column: integer(),
      entered: flag('Whether any minion entered it.'),
    },
    'A part of a template that a render may or may not enter, with the span of its body.',
  ),
);

const COVERED_FILE = named(
  'CoveredFile',
  record({
    file: PLACE_FIELDS['file?'],
    root: PLACE_FIELDS['root?'],
    'saltenv?': text('Given where an earlier saltenv has another file of that path.'),
    'reason?': text('Why it has lines that were not seen.'),
    lines: LINES,
    'not_run?': listOf(RANGE, 'The lines that ran for no minion.'),
    'not_seen?': listOf(RANGE, 'Those of them that were not even read.'),
    'arms?': listOf(ARM, 'With `arms`, for a file in Jinja.'),
  }),
);

const COVERAGE = named(
  'ProjectCoverage',
  record({
    states: integer('How many states were checked for the minions.'),
    lines: LINES,
    checked: listOf(COVERED_FILE, 'The files of which every line ran for a minion, with no unknown value.'),
    in_part: listOf(COVERED_FILE, 'The others of which some lines ran.'),
    read: listOf(COVERED_FILE, 'Those that were checked only with no minion.'),
    skipped: listOf(COVERED_FILE, 'Those that were not seen at all.'),
    unanswered: listOf(text(), 'The functions that were called and had no answer.'),
  }),
);

const CAUSE = named(
  'Cause',
  record(
    {
      kind: choice(['pillar', 'grain', 'root', 'files', 'module', 'line']),
      subject: text('What they share, such as the key or the module. With `kind`, it identifies the cause.'),
      detail: text('The cause, with a count.'),
      remedy: text('What to do about it.'),
      findings: listOf(integer(), 'Their places in `data`, from 0. All have the same severity.'),
    },
    'The likely cause of several findings.',
  ),
);

const REPLY = named(
  'ProjectCheckReply',
  record({
    data: listOf(FLEET_FINDING, 'Each finding once, by file and line.'),
    causes: listOf(CAUSE, 'No finding has more than one.'),
    warnings: listOf(WARNING, 'What could not be seen.'),
    summary: record({
      minions: integer(),
      'entry_points?': integer('How many SLS were checked each on its own.'),
      errors: integer(),
      warnings: integer(),
    }),
    coverage: COVERAGE,
    notes: listOf(text(), 'What was assumed, such as the minions and their platform.'),
    revision: REVISION,
  }),
);

export const PROJECT_CHECK: HttpRoute = {
  name: 'projectCheck',
  path: '/project/check',
  method: 'POST',
  tag: 'Fleets',
  summary: 'Check the mounted roots for all their minions',
  description:
    'It gives what `saltern check --json` gives, but for the paths on the server. With no inventory, the minions are made up from the top files. Findings are a 200 reply, also when they are errors.',
  scope: 'render',
  body: PROJECT_CHECK_REQUEST,
  examples: {
    'The roots as they are': {},
    'An unsaved file with a mistake': {
      files: { 'chrony/service.sls': 'chrony:\n  service.running:\n    - watch: [{file: chrony-conf}]\n' },
    },
  },
  replies: { 'application/json': REPLY, 'application/yaml': REPLY },
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const report = await checkProject(project, await run(project, 'readCheck', bodyOf(request)));
    return send(reply, replyOf(200, fromPlain(report) as Dict, formOf(request)));
  },
};
