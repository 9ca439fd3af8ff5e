import type { Place } from '../../base/fault.js';
import { Dict } from '../../semantics/values/dict.js';
import { graphOf, NODE_KINDS } from '../analysis/graph/build.js';
import { GRAPH_FORMATS, printGraph } from '../analysis/graph/print.js';
import { redacted } from '../analysis/graph/redact.js';
import { placeFields } from '../context/places.js';
import { Redactor } from '../data/masking/redactor.js';
import { Faults } from '../files/faults.js';
import { withHidden } from '../session/hidden.js';
import { operation } from './operation.js';
import { PLACE, PLACE_FIELDS } from './reply-fields.js';
import { MASK, SLS_LIST, WEB } from './request-fields.js';
import { choice, flag, listOf, named, record, text } from './schema.js';
import { withoutSecretNeeds } from './secret-needs.js';

const CYCLE = flag('It is part of a ring of states that wait for one another.');

const NODE = record({
  id: text('Names the node within this reply.'),
  kind: choice(NODE_KINDS, '`file` is an imported file. `missing` is named, but is not in the run.'),
  label: text("The SLS's name, the file's path or the state's ID."),
  'group?': text('For a state: the node of its SLS.'),
  'function?': text('For a state: such as `file.managed`.'),
  'names?': listOf(
    text(),
    'For a state, if the request has `mask: none`: its `name`, or each of its `names`.',
  ),
  'failed?': flag(
    'For an SLS: it did not render, so its states and includes are not in the graph. The warning at `failed_at` says why.',
  ),
  'failed_at?': PLACE,
  'cycle?': CYCLE,
  ...PLACE_FIELDS,
});

const EDGE = record({
  from: text('The node that depends on the other.'),
  to: text(),
  kind: text('`include`, `import`, or a requisite such as `watch`. A `watch_in` is its reverse `watch`.'),
  'cycle?': CYCLE,
  ...PLACE_FIELDS,
});

export const graph = operation({
  tag: 'Trees',
  summary: 'Give the graph of includes, imports and requisites',
  description:
    'An SLS that fails is marked, and its fault is a warning. `Accept: text/plain` gives `text` alone.',
  examples: { 'One formula, for Graphviz': { sls: ['chrony'], format: 'dot', ...WEB }, 'The highstate': WEB },
  request: {
    'sls?': SLS_LIST,
    'mask?': MASK,
    'format?': choice(GRAPH_FORMATS, 'Adds `text`: the graph in this language.'),
  },
  reply: {
    data: named(
      'Graph',
      record({
        nodes: listOf(named('GraphNode', NODE), 'The states come in running order.'),
        edges: listOf(named('GraphEdge', EDGE)),
      }),
    ),
    'text?': text('With `format`.'),
  },
  mode: () => 'traced',
  maskLevel: ({ mask }, site) => mask ?? site.mask,
  run(session, { sls, format, mask }) {
    const faults = new Faults();
    const [whole, hidden] = withoutSecretNeeds(session.mask, () => {
      const made = withHidden(session, () => graphOf(session, sls, faults));
      if (faults.all.some(({ code }) => code === 'needs_answer')) faults.throwIfAny();
      return made;
    });
    const [found, byKey = found] = new Redactor([hidden]).both((form) => redacted(whole, form, hidden));
    for (const { code, detail, place } of faults.all) session.warn(code, detail, place);
    const namesOf = (id: string): string[] | undefined =>
      mask === 'none' ? whole.nodes.get(id)?.names : undefined;
    return {
      data: Dict.of({
        nodes: [...found.nodes.values()].map(({ failedAt, ...node }) =>
          located({
            ...node,
            names: namesOf(node.id),
            failed_at: failedAt && Dict.of(placeFields(failedAt)),
          }),
        ),
        edges: [...found.edges.values()].map(located),
      }),
      text: format && printGraph(byKey, format, (detail) => session.warn('graph_folded', detail)),
    };
  },
});

function located<T extends { readonly place?: Place }>({ place, ...fields }: T): Dict {
  return Dict.of({ ...fields, ...placeFields(place) });
}
