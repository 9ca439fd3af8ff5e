/** An editor's question as one request to a route. With no Desk behind it, it brings its own minion and texts. */
import { Fault } from '../../base/fault.js';
import { Lines } from '../../base/lines.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { checkShape } from '../../config/shape.js';
import { Faults } from '../../salt/files/faults.js';
import { map } from '../../salt/operations/map.js';
import { MASK, MINION_FIELDS, SLS_LIST, TARGET_FIELDS } from '../../salt/operations/request-fields.js';
import { choice, integer, name, only, readerOf } from '../../salt/operations/schema.js';
import { Dict } from '../../semantics/values/dict.js';
import { fleetMinion } from '../../service/batch-tasks.js';
import type { Host } from '../../service/host.js';
import { pack } from '../../service/pack.js';
import { type Body, checkRequest, parseBody } from '../../service/request.js';
import type { Minion } from '../check/plan.js';
import { misuse, type Project, run } from '../project.js';
import { faultOf } from '../refusal.js';
import { type Scope, scopeOf, useView } from '../view.js';
import { Workspace } from '../workspace.js';
import type { Position, PositionQuestion, RootFile, Through } from './question.js';

const COUNT = { minimum: 1, maximum: 2 ** 31 };

const FILE = {
  file: name('Its path in the roots, or in `files` or `pillar_files`.'),
  'root?': choice(['states', 'pillar'], 'Default: `states`. `pillar` needs that scope.'),
};

const POSITION = {
  line: { ...integer('From 1.'), ...COUNT },
  column: { ...integer('It counts UTF-16 units from 1, and leaves out a byte order mark.'), ...COUNT },
};

const SEEN_IN = {
  'render?': only(TARGET_FIELDS, 'The render in which the file is seen, as `/render` names it.'),
  'map?': only(
    { path: map.request.path, 'from_sls?': name('The SLS that imports it.') },
    'In place of `render`: the map in which the file is seen.',
  ),
  'mask?': MASK,
};

const RUN = {
  'sls?': { ...SLS_LIST, description: 'The run in which the file is seen. Absent: the highstate.' },
  ...MINION_FIELDS,
};

export const FILE_REQUEST = only({ ...FILE, ...SEEN_IN, ...RUN });
export const POSITION_REQUEST = only({ ...FILE, ...POSITION, ...SEEN_IN, ...RUN });

/** The fields that hold for the whole View. The others are the minion's alone, so the mine does not get them. */
const OF_VIEW: readonly unknown[] = ['saltenv', 'pillarenv', 'profile', 'revision', 'files', 'pillar_files'];

interface Asked extends RootFile {
  readonly scope: Scope;
  readonly minion: Minion;
  readonly position: Position;
  readonly through?: Through;
  readonly mask?: MaskLevel;
}

/** Gives `answer` the question of a request. One about a whole file stands at its start. Fails with a Fault if it is refused. */
export async function answerRequest<T>(
  project: Project,
  request: { body: Body; hasPosition: boolean },
  answer: (question: PositionQuestion) => Promise<T>,
): Promise<{ data: T; revision: string }> {
  const asked = await run(project, 'readEditorRequest', request);
  const { scope, minion, mask = project.config.settings.mask, ...rest } = asked;
  if (asked.root === 'pillar' && !project.mayReadPillar)
    throw new Fault('forbidden', "the pillar's files need the scope 'pillar'");
  return useView(project, scope, async (found) => {
    // `/render` takes no formula's sample for the pillar, and the answer must agree with it.
    const view = { ...found, pillarFile: undefined };
    const saltenv = asked.root === 'pillar' ? view.pillarenv : undefined;
    const readers = [{ minion }, { minion, isAlone: true }];
    const question = { ...rest, view, saltenv, mask, minions: [minion], readers };
    await run(project, 'admitQuestion', question);
    return { data: await answer(question), revision: view.ref.revision };
  });
}

export function readEditorRequest(input: { body: Body; hasPosition: boolean }, host: Host): Asked {
  const request = parseBody(input.body, host) as Dict;
  checkShape(input.hasPosition ? POSITION_REQUEST : FILE_REQUEST, request);
  const given = readerOf({ ...FILE, ...POSITION, ...SEEN_IN })(request);
  const { file, root = 'states', line = 1, column = 1, mask } = given;
  const shared = request.entries().filter(([field]) => OF_VIEW.includes(field));
  const own = request.entries().filter(([field]) => `${field}?` in RUN && !OF_VIEW.includes(field));
  const { id, fields } = fleetMinion(request, Dict.from(own));
  return {
    file,
    root,
    mask,
    position: { line, column },
    scope: scopeOf(Dict.from(shared)),
    minion: { name: id, fields },
    through: throughOf(given),
  };
}

function throughOf(given: { render?: Dict; map?: Dict }): Through | undefined {
  if (given.render && given.map) throw misuse('give only one of "render", "map"');
  const [route, fields] = given.render ? (['render', given.render] as const) : (['map', given.map] as const);
  if (!fields) return undefined;
  if (fields.has('sls') === fields.has('path')) throw misuse('give "render" exactly one of "sls", "path"');
  checkRequest(route, fields);
  return { route, fields: pack(fields) };
}

/** An editor's answers pass over what they cannot see. So a minion or a place that cannot be had is refused first. */
export function admitQuestion(question: PositionQuestion, host: Host): void {
  const { view, minions, root, file, saltenv, position } = question;
  const workspace = Workspace.of(view, host);
  const request = workspace.requestOf(minions[0]);
  if (!request.has('on_unanswered')) request.set('on_unanswered', 'unknown');
  const outcome = workspace.inspect('check', request, (session) => {
    session.requireTree(session.saltenv);
    session.compilePillar(new Faults());
  });
  if (outcome.fault) throw faultOf(pack(outcome.problem));
  const text = workspace.textOf(file, root === 'pillar', saltenv);
  if (text === undefined) throw new Fault('not_found', `there is no file '${file}' in the ${root}`);
  // A cursor may stand after the last line break.
  const last = new Lines(text).positionOf(text.length).line;
  if (position.line > last) throw misuse(`"line" must be at most ${last}, where the file ends`);
}
