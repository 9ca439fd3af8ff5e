import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { GraphNode, GraphReply } from '../../client/index.js';
import { Scope } from '../editor/problems.js';
import { Input } from '../frame/fields.js';
import { counted, Empty, isSeen } from '../frame/parts.js';
import { Outcome } from '../panes/outcome.js';
import { reveal } from '../state/documents.js';
import { graph } from '../state/results.js';
import { isWide } from '../state/view.js';
import { CardShape } from './card.js';
import { Edges } from './edges.js';
import { layOut } from './layout.js';
import { Neighbours, reasonsFor } from './neighbours.js';
import type { Card } from './shapes.js';
import { Viewport } from './viewport.js';

/** A graph with more states opens with its cards folded, and without its imports. */
const FEW_STATES = 40;

export function GraphPane(): VNode {
  const result = graph.result.value;
  return (
    <>
      {!result.reply && (
        <div class="bar tools">
          <Scope label="Graph of" />
        </div>
      )}
      <Outcome of={result}>{(reply) => <Picture reply={reply} />}</Outcome>
    </>
  );
}

function Picture({ reply }: { reply: GraphReply }): VNode {
  const whole = reply.data;
  const { nodes, edges } = whole;
  const states = nodes.filter(({ kind }) => kind === 'state');
  const [wishes, setWishes] = useState<{ states?: boolean; imports?: boolean }>({});
  const {
    states: withStates = states.length <= FEW_STATES,
    imports: withImports = states.length <= FEW_STATES,
  } = wishes;
  const [folds, setFolds] = useState<Record<string, boolean>>({});
  const [search, setSearch] = useState('');
  const [chosenId, setChosen] = useState<string>();

  const chosen = nodes.find(({ id }) => id === chosenId);
  const own = edges.filter(({ from, to }) => from === chosenId || to === chosenId);
  const fits = (name: string): boolean => name.toLowerCase().includes(search.toLowerCase());
  const found = search ? nodes.filter(({ label, names = [] }) => [label, ...names].some(fits)) : [];
  const bright = chosen
    ? new Set([chosen.id, ...own.flatMap(({ from, to }) => [from, to])])
    : search
      ? new Set(found.map(({ id }) => id))
      : undefined;
  // A folded card still shows the states that matter now.
  const wanted = new Set([...found.map(({ id }) => id), ...(bright ?? [])]);
  const shows = ({ id, group = '', cycle }: GraphNode): boolean =>
    (folds[group] ?? withStates) || Boolean(cycle) || wanted.has(id);
  const aspect = isWide.value ? 2 : 0.9;
  const layout = useMemo(
    () => layOut(whole, { withImports, aspect, shows }),
    [JSON.stringify([whole, states.map(shows)]), withImports, aspect],
  );

  const choose = (node: GraphNode): void => {
    setChosen(node.id === chosenId ? undefined : node.id);
    // On the whole width or a narrow screen, the editor would take the graph's place. The link below opens it.
    if (isSeen('.source')) reveal(node);
  };
  const fold = ({ node, rows, states: all }: Card): void =>
    setFolds({ ...folds, [node.id]: rows.length < all.length });
  const inCycles = states.filter(({ cycle }) => cycle);
  const faulty = nodes.filter(({ kind, failed }) => failed || kind === 'missing');
  const next = (among: readonly GraphNode[]) => (): void =>
    choose(among[(among.indexOf(chosen as GraphNode) + 1) % among.length]);

  return (
    <>
      <div class="bar tools">
        <Scope label="Graph of" />
        <label class="field">
          <input
            type="checkbox"
            checked={withStates}
            onChange={() => {
              setWishes({ ...wishes, states: !withStates });
              setFolds({});
            }}
          />
          States
        </label>
        <label class="field">
          <input
            type="checkbox"
            checked={withImports}
            onChange={() => setWishes({ ...wishes, imports: !withImports })}
          />{' '}
          Imports
        </label>
        <span class="spring" />
        <Input
          class="filter"
          type="search"
          aria-label="Find a state or a file"
          placeholder="Find"
          value={search}
          onInput={({ currentTarget }) => {
            setSearch(currentTarget.value);
            setChosen(undefined);
          }}
          onKeyDown={({ key }) => key === 'Enter' && found.length > 0 && next(found)()}
        />
      </div>
      {nodes.length === 0 ? (
        <Empty title="No states">The top file gives this minion nothing.</Empty>
      ) : (
        <Viewport
          width={layout.width}
          height={layout.height}
          focus={layout.places.get((chosen ?? found[0] ?? inCycles[0] ?? nodes[0]).id)?.box}
        >
          {layout.cards.map((card) => (
            <CardShape
              key={card.node.id}
              card={card}
              chosen={chosen?.id}
              bright={bright}
              onChoose={choose}
              onFold={fold}
            />
          ))}
          <Edges layout={layout} edges={edges} chosen={chosen?.id} isDim={Boolean(bright)} />
        </Viewport>
      )}
      {chosen && (
        <Neighbours
          node={chosen}
          edges={own}
          nodes={nodes}
          reasons={reasonsFor(chosen, reply)}
          onChoose={choose}
        />
      )}
      <div class="caption foot legend">
        <span>
          {counted(states.length, 'state')} in{' '}
          {counted(nodes.filter(({ kind }) => kind === 'sls').length, 'file')}
        </span>
        {inCycles.length > 0 && (
          <button type="button" class="link error" onClick={next(inCycles)}>
            {inCycles.length} in a cycle
          </button>
        )}
        {faulty.length > 0 && (
          <button type="button" class="link error" onClick={next(faulty)}>
            {faulty.length} failed or missing
          </button>
        )}
        <span class="spring" />
        {['requisite', 'include', 'import'].map((style) => (
          <span key={style} class={`sample ${style}`}>
            {style}
          </span>
        ))}
      </div>
    </>
  );
}
