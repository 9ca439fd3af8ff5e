import { highData, lowChunks } from '../states/compile.js';
import { operation } from './operation.js';
import { SLS_LIST, WEB } from './request-fields.js';
import { anything, choice, either, listOf, mapping, named, record, text } from './schema.js';

const LOW_CHUNK = named('LowChunk', {
  ...record({ state: text(), fun: text(), name: anything(), __id__: text(), '__sls__?': text() }),
  additionalProperties: true,
});

export const states = operation({
  tag: 'Trees',
  summary: "Compile a minion's states",
  examples: {
    'The highstate': WEB,
    'Low chunks of one formula': { sls: ['chrony'], format: 'low', ...WEB },
  },
  request: {
    'sls?': SLS_LIST,
    'format?': choice(['high', 'low'], 'As `state.show_sls` (the default), or as `state.show_lowstate`.'),
  },
  reply: {
    data: either(
      [named('HighData', mapping()), listOf(LOW_CHUNK)],
      'High data by ID, or the list of low chunks.',
    ),
  },
  run: (session, { sls, format }) => ({
    data: format === 'low' ? lowChunks(session, sls) : highData(session, sls),
  }),
});
