import { REFERENCE_KINDS } from '../../project/index/references.js';
import { REFS_REQUEST, refsInProject, UNUSED_REQUEST, unusedInProject } from '../../project/index/review.js';
import { UNUSED_KINDS } from '../../project/index/unused/verdict.js';
import { run } from '../../project/project.js';
import { PLACE_FIELDS, REVISION } from '../../salt/operations/reply-fields.js';
import { choice, integer, listOf, named, record, text } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { replyOf } from '../../service/reply.js';
import { bodyOf, formOf, send } from '../media.js';
import { type HttpRoute, projectOf } from './route.js';

export const RANGE = {
  line: integer(),
  column: integer(),
  end_line: integer(),
  end_column: integer('Just past the last character.'),
};

export const SPAN = {
  file: PLACE_FIELDS['file?'],
  root: PLACE_FIELDS['root?'],
  'saltenv?': text('Given for a file of another saltenv.'),
  ...RANGE,
};

const ABOUT = {
  minions: integer('How many minions were run.'),
  notes: listOf(text(), 'What was assumed, and what could not be seen.'),
  revision: REVISION,
};

export const REFERENCE = named(
  'Reference',
  record({
    kind: choice(
      REFERENCE_KINDS,
      'A `use` spells the name out. A `computed` one came to it in a run, and a `possible` one could. `whole` goes through a dict that holds the key, prints it or hands it on.',
    ),
    ...SPAN,
    minions: listOf(text(), 'Those that reach it.'),
  }),
);

const UNUSED = {
  kind: choice(UNUSED_KINDS),
  name: text("The SLS's name, the source's path, the macro's name or the pillar's key."),
  ...SPAN,
};

const REFS_REPLY = named(
  'ProjectRefsReply',
  record({ data: listOf(REFERENCE, 'By file and line.'), ...ABOUT }),
);

const UNUSED_REPLY = named(
  'ProjectUnusedReply',
  record({
    data: listOf(
      named('Unused', record(UNUSED)),
      "What nothing can use. The span is all of a key or a macro, or a file's start.",
    ),
    doubtful: listOf(
      named(
        'Doubtful',
        record({
          ...UNUSED,
          kept_by: record({ ...PLACE_FIELDS, detail: text('What the line does, or else the reason.') }),
        }),
      ),
      'What nothing names, and a computed name or an absent SLS could use all the same.',
    ),
    ...ABOUT,
  }),
);

const PROJECT_REFS: HttpRoute = {
  name: 'projectRefs',
  path: '/project/refs',
  method: 'POST',
  tag: 'Fleets',
  summary: 'List the uses of a key, a state, an SLS, a file or a macro',
  description:
    "It gives what `saltern refs --json` gives, but for the paths on the server. The pillar's keys and files need the scope `pillar`. No reply has a value.",
  scope: 'render',
  body: REFS_REQUEST,
  examples: {
    "A pillar's key": { subject: 'pillar:chrony:allow' },
    'An SLS': { subject: 'sls:chrony.config' },
  },
  replies: { 'application/json': REFS_REPLY, 'application/yaml': REFS_REPLY },
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const report = await refsInProject(project, await run(project, 'readRefs', bodyOf(request)));
    return send(reply, replyOf(200, fromPlain(report) as Dict, formOf(request)));
  },
};

const PROJECT_UNUSED: HttpRoute = {
  name: 'projectUnused',
  path: '/project/unused',
  method: 'POST',
  tag: 'Fleets',
  summary: 'List the pillar keys, SLS files, sources and macros that nothing can use',
  description:
    'It gives what `saltern unused --json` gives, but for the paths on the server. It needs the scope `pillar` too. No reply has a value.',
  scope: 'render',
  body: UNUSED_REQUEST,
  examples: { 'The roots as they are': {} },
  replies: { 'application/json': UNUSED_REPLY, 'application/yaml': UNUSED_REPLY },
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const report = await unusedInProject(project, await run(project, 'readUnused', bodyOf(request)));
    return send(reply, replyOf(200, fromPlain(report) as Dict, formOf(request)));
  },
};

export const REVIEW_ROUTES = [PROJECT_REFS, PROJECT_UNUSED];
