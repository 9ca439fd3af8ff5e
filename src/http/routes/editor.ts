/** The language server's answers, for an editor that speaks HTTP. */
import { complete } from '../../project/editor/completion/index.js';
import { ITEM_KINDS } from '../../project/editor/completion/item.js';
import { fixesIn } from '../../project/editor/fixes.js';
import type { Hover, Setter } from '../../project/editor/hover.js';
import type { PositionQuestion, Range, Span } from '../../project/editor/question.js';
import { answerRequest, FILE_REQUEST, POSITION_REQUEST } from '../../project/editor/request.js';
import { referencesAt } from '../../project/index/references.js';
import { type Project, run } from '../../project/project.js';
import { PLACE_FIELDS, REVISION } from '../../salt/operations/reply-fields.js';
import { WEB } from '../../salt/operations/request-fields.js';
import { choice, type Fields, flag, listOf, named, record, text } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { replyOf } from '../../service/reply.js';
import { bodyOf, formOf, send } from '../media.js';
import { RANGE, REFERENCE, SPAN } from './review.js';
import { type HttpRoute, projectOf, typeName } from './route.js';

interface Definition extends Pick<HttpRoute, 'summary' | 'description' | 'examples' | 'body'> {
  readonly reply: Fields;
  answer(project: Project, question: PositionQuestion): Promise<unknown>;
}

function editorRoute(word: string, definition: Definition): HttpRoute {
  const { reply: fields, answer, body = POSITION_REQUEST, ...about } = definition;
  const name = `project${word[0].toUpperCase()}${word.slice(1)}`;
  const schema = named(typeName(name, 'Reply'), record({ ...fields, revision: REVISION }));
  return {
    ...about,
    name,
    path: `/project/${word}`,
    method: 'POST',
    tag: 'Editors',
    scope: 'render',
    body,
    replies: { 'application/json': schema, 'application/yaml': schema },
    async handle(backend, request, reply) {
      const project = projectOf(backend, reply);
      const asked = { body: bodyOf(request), hasPosition: body === POSITION_REQUEST };
      const found = await answerRequest(project, asked, (question) => answer(project, question));
      return send(reply, replyOf(200, fromPlain(found) as Dict, formOf(request)));
    },
  };
}

function rangeFields({ start, end }: Range): object {
  return { line: start.line, column: start.column, end_line: end.line, end_column: end.column };
}

function spanFields(span: Span): object {
  return { file: span.file, root: span.root, saltenv: span.saltenv, ...rangeFields(span) };
}

const EDIT = { ...RANGE, replacement: text('The text that takes the place of that span.') };

const SETTER = named(
  'Setter',
  record({
    source: choice(['file', 'pillar', 'grains', 'opts'], 'Only `file` has a place.'),
    ...PLACE_FIELDS,
  }),
);

const HOVER = named(
  'Hover',
  record({
    ...RANGE,
    values: listOf(
      record({
        type: text("Python's name for it."),
        text: text('As Python writes it, and masked. It may have several lines.'),
        set_by: listOf(SETTER, 'What set it, and then what that replaced.'),
      }),
      'Several in a loop or a macro.',
    ),
    has_more: flag('Whether it had further values.'),
    by_release: listOf(
      record({ releases: listOf(text()), values: listOf(text()) }),
      "For a path variable: what Salt's releases give.",
    ),
    'meaning?': text('For a variable that Salt gives. Backticks mark code.'),
    'callable?': record(
      {
        name: text('Such as `file.managed`.'),
        release: text(),
        signatures: listOf(listOf(text()), 'The parameters, for each platform on which they differ.'),
        'url?': text("Its page in Salt's manual."),
        'note?': text('Such as that it is deprecated.'),
      },
      'For a state or an execution function.',
    ),
    notes: listOf(text(), 'What was assumed.'),
  }),
);

function hoverFields({ range, byMinion: [own], byRelease, meaning, callable, notes }: Hover): object {
  const setterFields = (setter: Setter): object =>
    typeof setter === 'string'
      ? { source: setter }
      : { source: 'file', file: setter.file, root: setter.root, line: setter.start.line };
  return {
    ...rangeFields(range),
    values: (own?.values ?? []).map(({ setBy, ...value }) => ({ ...value, set_by: setBy.map(setterFields) })),
    has_more: own?.hasMore ?? false,
    by_release: byRelease.map(({ names, values }) => ({
      releases: names.toSorted(),
      values: values.map((value) => value.text),
    })),
    meaning,
    callable: callable && { ...callable, kind: undefined },
    notes,
  };
}

const MOTD =
  "{% from 'chrony/map.jinja' import chrony %}\nmotd:\n  file.managed:\n    - contents: {{ chrony.service }}\n";
const IN_MOTD = { file: 'motd.sls', line: 4, column: 27, files: { 'motd.sls': MOTD }, sls: ['motd'], ...WEB };

const HOVER_ROUTE = editorRoute('hover', {
  summary: 'Give the value of the expression at a place, and what set it',
  description:
    'The file is seen in `render` or `map` if that loads it and has its variables, else in the run of `sls`, and else on its own.',
  examples: {
    'A key of a map, in an unsaved file': IN_MOTD,
    "A state's function": { ...IN_MOTD, line: 3, column: 5 },
  },
  reply: { 'data?': { ...HOVER, description: 'Absent if there is nothing to say.' } },
  async answer(project, question) {
    const hover = await run(project, 'findOwnHover', question);
    return hover && hoverFields(hover);
  },
});

const COMPLETION = named(
  'Completion',
  record({
    label: text(),
    kind: choice(ITEM_KINDS),
    'detail?': text('A signature, a masked value, or where it is declared.'),
    'insert?': text('What to write, if not the label.'),
    'deprecated?': flag(),
    'also?': record(EDIT, 'A change further left that must go with it.'),
  }),
);

const COMPLETIONS_ROUTE = editorRoute('completions', {
  summary: 'List what may be typed at a place',
  description: 'The file need not parse.',
  examples: { "A map's keys": IN_MOTD },
  reply: {
    'data?': record(
      {
        ...RANGE,
        items: listOf(COMPLETION, 'The likeliest first. Each replaces the span, which ends at the place.'),
        partial: flag('Whether more would fit.'),
      },
      'Absent where we know of nothing.',
    ),
  },
  async answer(project, question) {
    const all = await complete(project, question);
    if (!all) return undefined;
    const items = all.items.map(({ isDeprecated, also, ...item }) => ({
      ...item,
      deprecated: isDeprecated,
      also: also && { ...rangeFields(also), replacement: also.text },
    }));
    return { ...rangeFields(all), items, partial: all.isPartial };
  },
});

const DEFINITIONS_ROUTE = editorRoute('definitions', {
  summary: 'Find where the thing at a place is declared',
  description: 'For a value, that is the line that won for the minion.',
  examples: { 'A key of a map': IN_MOTD },
  reply: { data: listOf(named('Definition', record(SPAN))) },
  answer: async (project, question) => (await run(project, 'findDefinition', question)).map(spanFields),
});

const REFERENCES_ROUTE = editorRoute('references', {
  summary: 'List the uses of the thing at a place',
  description: 'A computed name counts as this minion computes it. `/project/refs` asks the whole fleet.',
  examples: { "A state's ID": { file: 'chrony/config.sls', line: 7, column: 1, ...WEB } },
  reply: { data: listOf(REFERENCE, 'By file and line.') },
  async answer(project, question) {
    const all = await referencesAt(project, question);
    return all.map((one) => ({ kind: one.kind, ...spanFields(one), minions: one.minions }));
  },
});

const MENDABLE = named(
  'Mendable',
  record({
    code: text('As in the finding.'),
    detail: text(),
    ...RANGE,
    actions: listOf(
      record({
        kind: choice(['fix', 'silence'], '`silence` adds a comment that changes no output.'),
        title: text(),
        sure: flag('Whether it can be applied unseen.'),
        ...EDIT,
      }),
    ),
  }),
);

const FIXES_ROUTE = editorRoute('fixes', {
  summary: "List the edits that mend or silence a file's findings",
  body: FILE_REQUEST,
  examples: {
    'A misspelt grain': {
      file: 'motd.sls',
      files: { 'motd.sls': 'motd:\n  test.nop:\n    - name: {{ grains.os_famly }}\n' },
      sls: ['motd'],
      ...WEB,
    },
  },
  reply: { data: listOf(MENDABLE, "Of the file's first 100 findings, those that have an action.") },
  async answer(project, question) {
    return (await fixesIn(project, question)).map(({ finding: { code, detail }, range, actions }) => ({
      code,
      detail,
      ...rangeFields(range),
      actions: actions.map(({ kind, title, isSure, range, text }) => ({
        kind,
        title,
        sure: isSure,
        ...rangeFields(range),
        replacement: text,
      })),
    }));
  },
});

export const EDITOR_ROUTES = [
  HOVER_ROUTE,
  COMPLETIONS_ROUTE,
  DEFINITIONS_ROUTE,
  REFERENCES_ROUTE,
  FIXES_ROUTE,
];
