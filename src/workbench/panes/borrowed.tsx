/** A file template seldom renders alone. This offers it the variables that a state which manages it would pass. */
import type { VNode } from 'preact';
import type { LowChunk } from '../../client/index.js';
import { entriesOf, isMapping } from '../server/exact.js';
import { query } from '../server/query.js';
import { toYaml } from '../server/yaml.js';
import { kind, target } from '../state/documents.js';
import { CONTEXT, editOf, setEdit } from '../state/edits.js';
import { requestWith, scope, slotOf, standpoint } from '../state/request.js';
import { rendering } from '../state/results.js';
import { partsOf } from '../state/view.js';

const MOST_OFFERS = 4;

const chunks = query({
  route: 'states',
  request: () =>
    kind.value === 'template' &&
    rendering.result.value.problem?.code === 'undefined' &&
    !editOf(slotOf(CONTEXT))
      ? requestWith({ sls: scope.value, format: 'low' as const })
      : undefined,
  send: async (client, request, options) => (await client.states(request, options)).data,
  subject: () => standpoint.value,
  pause: 350,
}).result;

function borrow({ name, defaults, context }: LowChunk): void {
  const given = [defaults, context].flatMap((part) => (isMapping(part) ? entriesOf(part) : []));
  const lines = [...new Map([['name', name], ...given])].map(
    ([key, value]) => `${toYaml({ [key]: value })}\n`,
  );
  setEdit(slotOf(CONTEXT), { text: lines.join(''), base: '' });
}

export function Borrowed(): VNode | null {
  const url = `salt://${partsOf(target.value).path}`;
  const managing = (chunks.value.reply ?? []).filter(
    ({ source, defaults, context }) => (defaults || context) && [source].flat().includes(url),
  );
  if (managing.length === 0) return null;
  return (
    <p class="note offers">
      A state passes variables to this template. Copy them into Context from
      {managing.slice(0, MOST_OFFERS).map((chunk, index) => (
        <button key={index} type="button" onClick={() => borrow(chunk)}>
          {chunk.__id__}
        </button>
      ))}
    </p>
  );
}
