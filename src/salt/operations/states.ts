import { Fault } from '../../base/fault.js';
import type { Dict } from '../../semantics/values/dict.js';
import { itemsOf } from '../../semantics/values/types.js';
import { highData, lowChunks } from '../states/compile.js';
import type { Matches } from '../top/file.js';
import { highstateMatches } from '../top/kept.js';
import { operation } from './operation.js';
import { SLS_LIST, WEB } from './request-fields.js';
import { anything, choice, either, flag, listOf, mapping, named, record, text } from './schema.js';
import { namesOf, TOP } from './top.js';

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
    'top?': { ...TOP, description: 'SLS names by saltenv, to compile in place of what the top files give.' },
    'show_top?': flag('Adds `top`: what the top files give.'),
    'show_rendered?': flag('Adds `rendered`.'),
    'format?': choice(['high', 'low'], 'As `state.show_sls` (the default), or as `state.show_lowstate`.'),
  },
  reply: {
    data: either(
      [named('HighData', mapping()), listOf(LOW_CHUNK)],
      'High data by ID, or the list of low chunks.',
    ),
    'top?': TOP,
    'rendered?': {
      ...listOf(text()),
      description: '`saltenv:sls` of each file that was rendered, in order, also of one that gave no state.',
    },
  },
  run(session, { sls, top, show_top, show_rendered, format }) {
    if ([sls, top, show_top].filter(Boolean).length > 1)
      throw new Fault('bad_request', 'give at most one of "sls", "top" and "show_top"');
    // A pillar that fails does so here, and not as a fault of the top file.
    if (show_top) void session.pillar;
    const matches = show_top ? highstateMatches(session) : top && matchesOf(top);
    const { high, rendered } = highData(session, sls, matches);
    return {
      top: show_top && matches ? namesOf(matches) : undefined,
      data: format === 'low' ? lowChunks(session, high) : high,
      rendered: show_rendered ? [...rendered] : undefined,
    };
  },
});

function matchesOf(top: Dict): Matches {
  return new Map(
    top
      .entries()
      .map(([saltenv, names]) => [
        String(saltenv),
        (itemsOf(names) ?? []).map((sls) => ({ sls: sls as string })),
      ]),
  );
}
