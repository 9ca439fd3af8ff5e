import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Origin } from '../../client/index.js';
import { Input } from '../frame/fields.js';
import { Empty, Link } from '../frame/parts.js';
import { entriesOf, isMapping } from '../server/exact.js';
import type { Result } from '../server/query.js';
import { scalarOf } from '../server/yaml.js';
import { kind, peek, target } from '../state/documents.js';
import { GRAINS, PILLAR } from '../state/edits.js';
import { grains, main, mapValues, mayBeMap, pillar } from '../state/results.js';
import { Outcome } from './outcome.js';

type Origins = Record<string, Origin>;

/** One line of the data, as YAML would write it. */
interface Row {
  /** The colon path, by which origins are known. */
  readonly path: string;
  readonly depth: number;
  readonly dashes: number;
  readonly key?: string;
  readonly value?: unknown;
}

const FIRST_ROWS = 1500;

function* rowsOf(value: unknown, path: string, depth: number, dashes: number): Generator<Row> {
  const under = (step: unknown): string => (path ? `${path}:${step}` : String(step));
  if (scalarOf(value) !== undefined) yield { path, depth, dashes, value };
  else if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      yield* rowsOf(
        item,
        under(typeof item === 'string' ? item : index),
        depth + 1,
        index === 0 ? dashes + 1 : 1,
      );
  } else if (isMapping(value)) {
    for (const [index, [key, item]] of entriesOf(value).entries()) {
      const isLeaf = scalarOf(item) !== undefined;
      yield {
        path: under(key),
        depth,
        dashes: index === 0 ? dashes : 0,
        key,
        value: isLeaf ? item : undefined,
      };
      if (!isLeaf) yield* rowsOf(item, under(key), depth + 1, 0);
    }
  }
}

function withoutFolded(rows: readonly Row[], isFolded: (row: Row) => boolean): Row[] {
  let hiddenBelow = Infinity;
  return rows.filter((row) => {
    if (row.depth > hiddenBelow) return false;
    hiddenBelow = isFolded(row) ? row.depth : Infinity;
    return true;
  });
}

/** A string is quoted where it could be taken for something else. */
export function Scalar({ value }: { value: unknown }): VNode {
  if (typeof value !== 'string') return <span class="tok-number">{scalarOf(value)}</span>;
  if (/.\n./s.test(value)) return <span class="block">{value}</span>;
  return (
    <span class={value.includes('<computed>') ? 'computed' : ''}>
      {value === '<computed>' ? value : scalarOf(value)}
    </span>
  );
}

function Source({ origin }: { origin: Origin }): VNode {
  if (origin.file) return <Link place={origin} short />;
  const document = { pillar: PILLAR, grains: GRAINS }[origin.source as string];
  if (!document) return <span class="muted">{origin.source}</span>;
  return (
    <button type="button" class="link" title={origin.key} onClick={() => peek(document)}>
      {origin.source}
    </button>
  );
}

interface TreeProps {
  readonly data: unknown;
  readonly origins?: Origins;
  readonly filter: string;
  /** Whether only the last top key starts unfolded. What a map exports before that is usually its makings. */
  readonly lastOnly?: boolean;
}

function Tree({ data, origins, filter, lastOnly }: TreeProps): VNode {
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [isWhole, setWhole] = useState(false);
  const all = [...rowsOf(data, '', 0, 0)];
  const last = all.findLast(({ depth, value }) => depth === 0 && value === undefined);
  const isFolded = (row: Row): boolean =>
    !filter &&
    row.value === undefined &&
    (folds.get(row.path) ?? Boolean(lastOnly && row.depth === 0 && row !== last));
  const hits = filter
    ? all.filter(({ path, value }) =>
        `${path} ${scalarOf(value ?? '')}`.toLowerCase().includes(filter.toLowerCase()),
      )
    : [];
  const wanted = new Set(
    hits.flatMap(({ path }) => Array.from(path.matchAll(/:|$/g), ({ index }) => path.slice(0, index))),
  );
  const rows = filter ? all.filter(({ path }) => wanted.has(path)) : withoutFolded(all, isFolded);
  return (
    <div class="tree">
      {(isWhole ? rows : rows.slice(0, FIRST_ROWS)).map((row, index) => {
        const { path, depth, dashes, key, value } = row;
        const origin = origins?.[path];
        return (
          <div key={index} class="line">
            <span class="tok-mark">{'  '.repeat(depth - dashes) + '- '.repeat(dashes)}</span>
            <span class="entry">
              {key !== undefined && value !== undefined && (
                <>
                  <span class="tok-key">{key}</span>
                  <span class="tok-mark">: </span>
                </>
              )}
              {value === undefined && (
                <button
                  type="button"
                  class="fold"
                  aria-expanded={!isFolded(row)}
                  onClick={() => setFolds(new Map(folds).set(path, !isFolded(row)))}
                >
                  <span class="tok-key">{key}</span>
                  <span class="tok-mark">: </span>
                  {isFolded(row) && <span class="chip">…</span>}
                </button>
              )}
              {value !== undefined && <Scalar value={value} />}
            </span>
            {origin && (
              <span class="origin">
                {origin.overrode?.toReversed().map((older, at) => (
                  <del key={at} title="Overridden">
                    <Source origin={older} />
                  </del>
                ))}
                <Source origin={origin} />
              </span>
            )}
          </div>
        );
      })}
      {rows.length === 0 && <p class="muted">No key or value has that text.</p>}
      {!isWhole && rows.length > FIRST_ROWS && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {rows.length} lines
        </button>
      )}
    </div>
  );
}

function useFilter(): [string, VNode] {
  const [filter, setFilter] = useState('');
  const field = (
    <Input
      class="filter"
      type="search"
      aria-label="Filter keys and values"
      placeholder="Filter"
      value={filter}
      onInput={({ currentTarget }) => setFilter(currentTarget.value)}
    />
  );
  return [filter, field];
}

export function DataPane(): VNode {
  const [filter, field] = useFilter();
  if (kind.value === 'template' && !mayBeMap.value)
    return <Empty title="No data">A file template gives only text, which the Text tab shows.</Empty>;
  const result: Result<{ data: unknown; origins?: Origins }> = (
    kind.value === 'template' ? mapValues : main.value
  ).result.value;
  const caption = {
    sls: 'As Salt loads it',
    top: 'What this minion gets',
    pillar: "This minion's whole pillar",
    map: 'What the file exports',
    template: 'What the file exports',
    plain: '',
  };
  return (
    <>
      <div class="bar tools">
        <span class="muted spring">{caption[kind.value]}</span>
        {field}
      </div>
      <Outcome of={result}>
        {({ data, origins }) =>
          data === undefined ? (
            <Empty title="No data">The text was not loaded as data. The Text tab shows it.</Empty>
          ) : (
            <div class="scroll">
              <Tree
                data={data}
                origins={origins}
                filter={filter}
                lastOnly={target.value.endsWith('.jinja')}
              />
            </div>
          )
        }
      </Outcome>
    </>
  );
}

export function MinionPane(): VNode {
  const [filter, field] = useFilter();
  return (
    <>
      <div class="bar tools">
        <span class="muted spring">What templates see of this minion</span>
        {field}
      </div>
      <div class="scroll">
        <h3 class="section">
          Pillar{' '}
          <button type="button" class="link" aria-label="Edit the pillar" onClick={() => peek(PILLAR)}>
            Edit
          </button>
        </h3>
        <Outcome of={pillar.result.value}>
          {({ data, origins }) => <Tree data={data} origins={origins} filter={filter} />}
        </Outcome>
        <h3 class="section">
          Grains{' '}
          <button type="button" class="link" aria-label="Edit the grains" onClick={() => peek(GRAINS)}>
            Edit
          </button>
        </h3>
        <Outcome of={grains.result.value}>{(data) => <Tree data={data} filter={filter} />}</Outcome>
      </div>
    </>
  );
}
