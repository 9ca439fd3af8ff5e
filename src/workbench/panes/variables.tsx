import type { VNode } from 'preact';
import type { ContextReply, Mapping, Place } from '../../client/index.js';
import { Empty, Icon, Link, Note, nameOf } from '../frame/parts.js';
import { entriesOf, inline } from '../server/exact.js';
import { kind, target } from '../state/documents.js';
import { byKey } from '../state/problems.js';
import { variables } from '../state/results.js';
import { documentAt, view } from '../state/view.js';
import { Failed, Outcome } from './outcome.js';

type Differences = NonNullable<ContextReply['differences']>;

export function VariablesPane(): VNode {
  if (kind.value === 'pillar')
    return <Empty title="Not for pillar files">Data shows the line that set each key.</Empty>;
  const result = variables.result.value;
  // A failure still reports how far the render came, which is when the variables matter most.
  const reached = result.problem as (ContextReply & { variables?: Mapping }) | undefined;
  return (
    <div class="scroll">
      {kind.value === 'map' && !view.from.value && (
        <Note>
          These are its variables as a file template. Name an SLS above to see it as that SLS imports it.
        </Note>
      )}
      {result.problem && reached?.variables ? (
        <>
          <Failed failure={result.problem} />
          <Report reply={{ ...reached, data: reached.variables }} />
        </>
      ) : (
        <Outcome of={result}>{(reply) => <Report reply={reply} />}</Outcome>
      )}
    </div>
  );
}

function Report({
  reply: { data, not_in_salt: additions, imports, reads, differences = [], failures = {} },
}: {
  reply: ContextReply;
}): VNode {
  const spot = (place: Place | undefined): string => `${place?.file}:${place?.line}`;
  const differencesAt = (from: Place | undefined): Differences => {
    const here = differences.filter((one) => spot(one.from) === spot(from));
    return here.filter((one, index) => here.findIndex(({ variable }) => variable === one.variable) === index);
  };
  const read = Object.entries(reads).filter(([, keys]) => keys.length > 0);
  return (
    <>
      {Object.entries(failures).map(([profile, failure]) => (
        <Failed
          key={profile}
          failure={{ ...failure, detail_by_key: `On ${profile}: ${byKey(failure)}`, excerpt: undefined }}
        />
      ))}
      <Variables
        title={nameOf(target.value)}
        values={data}
        additions={additions}
        differences={differencesAt(undefined)}
        isOpen
      />
      {imports.map(
        ({ file, via, with_context, from, variables: values, not_in_salt: added, inherited = [] }, index) => (
          <Variables
            key={index}
            title={nameOf(documentAt({ file }))}
            values={values}
            additions={added}
            differences={differencesAt(from)}
            how={`${with_context ? 'with' : 'without'} context`}
          >
            <p class="muted">
              <Link place={{ file }} />{' '}
              {from && (
                <>
                  is loaded by <code>{via}</code> at <Link place={from} />
                </>
              )}
              {inherited.length > 0 && (
                <>
                  , and also sees <code>{inherited.join(', ')}</code>
                </>
              )}
            </p>
          </Variables>
        ),
      )}
      {read.length > 0 && <h3 class="section">What the render read</h3>}
      <table class="pairs reads">
        <tbody>
          {read.map(([source, keys]) => (
            <tr key={source}>
              <th>{source}</th>
              <td>
                {keys.map((key) => (
                  <code key={key} class="chip">
                    {key}
                  </code>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

interface Props {
  readonly title: string;
  readonly how?: string;
  readonly values: Mapping;
  /** The names that stock Salt lacks. */
  readonly additions?: readonly string[];
  readonly differences: Differences;
  readonly isOpen?: boolean;
  readonly children?: VNode;
}

function Variables({ title, how, values, additions = [], differences, isOpen, children }: Props): VNode {
  const names = new Set([
    ...entriesOf(values).map(([name]) => name),
    ...differences.map(({ variable }) => variable),
  ]);
  return (
    <details class="card" open={isOpen}>
      <summary>
        <Icon name="chevron" /> <strong>{title}</strong> <span class="muted spring">{how}</span>
        {differences.length > 0 && <span class="chip edited">releases differ in {differences.length}</span>}
      </summary>
      {children}
      <table class="pairs">
        <tbody>
          {[...names].map((name) => (
            <tr key={name}>
              <th class="tok-variable">{name}</th>
              <td>
                {name in values && inline(values[name])}{' '}
                {additions.includes(name) && <span class="chip removed">not in stock Salt</span>}
                {othersOf(
                  differences.find(({ variable }) => variable === name)?.values ?? {},
                  values[name],
                ).map(([value, profiles]) => (
                  <span key={value} class="differs">
                    {value} <span class="muted">on {profiles.join(', ')}</span>
                  </span>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

/** The values that are not `own`, each with the releases that have it. */
function othersOf(byProfile: Mapping, own: unknown): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const [profile, value] of entriesOf(byProfile)) {
    const text = value === null ? 'undefined' : inline(value);
    if (inline(value) !== inline(own)) groups.set(text, [...(groups.get(text) ?? []), profile]);
  }
  return [...groups];
}
