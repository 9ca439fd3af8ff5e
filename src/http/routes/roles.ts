import { run } from '../../project/project.js';
import { ROLES_REQUEST } from '../../project/roles.js';
import { useView } from '../../project/view.js';
import { ROLES } from '../../salt/analysis/reading/roles.js';
import { PLACE_FIELDS, REVISION } from '../../salt/operations/reply-fields.js';
import { choice, listOf, named, record, text } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { replyOf } from '../../service/reply.js';
import { bodyOf, formOf, send } from '../media.js';
import { type HttpRoute, projectOf } from './route.js';

const FILE_ROLE = named(
  'FileRole',
  record({
    file: PLACE_FIELDS['file?'],
    role: choice(ROLES, '`data` is a file that nothing is seen to render or import.'),
    'sls?': text('The SLS name that leads to it, if one does.'),
    'engine?': text(
      "Its template engine, if it has one. For `data`, the one that its name's ending suggests.",
    ),
  }),
);

const REPLY = named(
  'ProjectRolesReply',
  record({
    data: listOf(FILE_ROLE, 'Every file of the saltenv.'),
    top: text('The path of the top file that is in use.'),
    revision: REVISION,
  }),
);

export const PROJECT_ROLES: HttpRoute = {
  name: 'projectRoles',
  path: '/project/roles',
  method: 'POST',
  tag: 'Reference',
  summary: 'Tell what each file of the states is for',
  scope: 'render',
  body: ROLES_REQUEST,
  examples: { 'The roots as they are': {} },
  replies: { 'application/json': REPLY, 'application/yaml': REPLY },
  async handle(backend, request, reply) {
    const project = projectOf(backend, reply);
    const scope = await run(project, 'readRolesRequest', bodyOf(request));
    const roles = await useView(project, scope, (view) => run(project, 'listRoles', { view }));
    return send(reply, replyOf(200, fromPlain(roles) as Dict, formOf(request)));
  },
};
