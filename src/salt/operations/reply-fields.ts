/** The parts that several routes' replies have. problem.ts makes the problems, warnings and findings. */
import { anything, choice, flag, integer, listOf, mapping, named, record, text } from './schema.js';

export const PLACE_FIELDS = {
  'file?': text('Relative to the roots.'),
  'line?': integer("The template's own line."),
  'root?': choice(['pillar', 'states'], 'Whether `file` is in the pillar or in the states.'),
};

export const PLACE = named('Place', record(PLACE_FIELDS));
export const REVISION = text('Names the content of the roots. Send it back to render from the same files.');

const WARNING_FIELDS = {
  code: text('A stable name.'),
  detail: text('What is wrong, and what to do.'),
  'detail_by_key?': text('`detail` with `<pillar KEY>` in place of each `***` whose key is known.'),
  'gist?': text(
    '`detail` without its suggestions and cited lines, if it has any. Compare it between two revisions.',
  ),
  'suggestions?': listOf(text(), 'Names close to the missing one.'),
  'source?': text("With `missing_source`: the source's URL."),
  'module?': text('With a state or function that only another release of Salt has: its module.'),
  'function?': text('With `unanswered`: the function that was called.'),
  'sls?': text('The name of an SLS that is missing.'),
  'template?': text('With `template_not_found`: its name.'),
  'lookup?': text('With `undefined`: the lookup that found nothing, such as `pillar.mysql`.'),
  'pillar_key?': text('With `missing_source`: the key that `contents_pillar` names.'),
  'callee?': text('With `unknown_state` and `unknown_function`: its name, as `module.function`.'),
  ...PLACE_FIELDS,
  'column?': integer(
    'Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark.',
  ),
  'end_line?': integer('The line where the span ends.'),
  'end_column?': integer('The column just after the span.'),
};

export const WARNING = named('Warning', record(WARNING_FIELDS));

const FIX = named(
  'Fix',
  record(
    {
      line: integer(),
      column: integer(),
      end_line: integer(),
      end_column: integer(),
      replacement: text('The text that takes the place of that span.'),
      sure: flag('Whether it can be applied unseen, as `check --fix` does. Otherwise it is a suggestion.'),
    },
    "An edit of the finding's file. Its span counts as the finding's does.",
  ),
);

export const FINDING = named(
  'Finding',
  record({
    ...WARNING_FIELDS,
    severity: choice(['error', 'warning']),
    'saltenv?': text('That of the file. It may be left out for `base`, or the one that was asked for.'),
    'fix?': FIX,
  }),
);

const LOG = named(
  'Log',
  record({ level: text('Such as `warning`.'), message: text('As the template gave it.'), ...PLACE_FIELDS }),
);

const CALL = named(
  'Call',
  record(
    { fun: text(), args: listOf(anything()), kwargs: mapping('Keyword arguments.') },
    'A call that only the minion can make. A filter that needs the host is `filter.NAME`.',
  ),
);

const FAILURE_FIELDS = {
  ...WARNING_FIELDS,
  code: { ...WARNING_FIELDS.code, client: { type: 'ProblemCode' } },
  'excerpt?': text('The template around that line.'),
  'chain?': listOf(PLACE, 'The imports that led there.'),
};

export const PROBLEM = named('Problem', {
  ...record(
    {
      status: integer(),
      title: text('The kind of failure, in words.'),
      ...FAILURE_FIELDS,
      'errors?': listOf(named('Failure', record(FAILURE_FIELDS)), 'Every failure, where there are several.'),
      'needs?': listOf(CALL, 'With `needs_answer`: the calls to run and send back in `answers`.'),
    },
    'An RFC 9457 problem.',
  ),
  examples: [
    {
      status: 422,
      title: 'Unprocessable Entity',
      code: 'undefined',
      detail: 'This is only a sample. A real failure says here what is wrong.',
      file: 'sample/not-your-file.sls',
      line: 3,
    },
  ],
});

/** What every rendering reply has after its route's own fields. */
export const RENDER_FIELDS = {
  warnings: listOf(WARNING, 'What deserves a look.'),
  logs: listOf(LOG, "The templates' `salt.log.*` calls."),
  revision: REVISION,
};
