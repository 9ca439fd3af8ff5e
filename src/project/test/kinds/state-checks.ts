/** What is asked of one state. */
import { placeOf, valuePlaceOf } from '../../../salt/files/faults.js';
import { either, type Input, listOf, mapping, mappingOf, name } from '../../../salt/operations/schema.js';
import { callOf } from '../../../salt/states/managed.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { Subject } from '../subject.js';
import type { Flaw, Mismatch } from './kind.js';
import { isNamed, noState, type Selector, select } from './selectors.js';
import { flawOfPattern, misfits, PATTERN } from './values.js';

const ONE = [
  name("A state's ID or name, or a glob."),
  mappingOf(name('An ID or a name.'), 'As in `pkg: nginx`.'),
];

const states = (description: string): ReturnType<typeof either<typeof ONE>> =>
  either([...ONE, listOf(either(ONE))], description) as never;
const requisite = (keyword: string): ReturnType<typeof states> =>
  states(`States that its \`${keyword}\` names, also by their \`${keyword}_in\`.`);

export const STATE_CHECKS = {
  'function?': name('Such as `file.managed`.'),
  'has?': mapping(`Its arguments. ${PATTERN}`),
  'before?': states('States that run later.'),
  'after?': states('States that run earlier.'),
  'require?': requisite('require'),
  'watch?': requisite('watch'),
  'onchanges?': requisite('onchanges'),
  'onfail?': requisite('onfail'),
  'prereq?': requisite('prereq'),
  'listen?': requisite('listen'),
};

type Checks = Input<typeof STATE_CHECKS>;

const ORDERS = ['before', 'after'] as const;
const RELATIONS = [...ORDERS, 'require', 'watch', 'onchanges', 'onfail', 'prereq', 'listen'] as const;

export function hasChecks(checks: Checks): boolean {
  return (['function', 'has', ...RELATIONS] as const).some((key) => checks[key] !== undefined);
}

export function flawOfChecks(checks: Checks): Flaw | undefined {
  const empty = RELATIONS.find((key) => checks[key] !== undefined && selectorsIn(checks[key]).length === 0);
  return empty ? { key: empty, detail: `"${empty}" names no state` } : flawOfPattern('has', checks.has);
}

/** Salt's `module: target` names a state by its ID or its name. */
function selectorsIn(given: Value): { module?: string; target: string }[] {
  return [given].flat().flatMap((item) => {
    if (!(item instanceof Dict)) return { target: str(item) };
    return item.entries().map(([module, target]) => ({ module: str(module), target: str(target) }));
  });
}

export function judgeState(subject: Subject, chunk: Dict, checks: Checks): Mismatch[] {
  const { shown, session } = subject;
  const label = (): string => `'${shown.label(chunk)}'`;
  const found: Mismatch[] = [];
  if (checks.function !== undefined && !isNamed(callOf(chunk), checks.function, session.journal.unknown)) {
    const place = placeOf(chunk, 'fun') ?? placeOf(chunk, 'state');
    const [expected, got] = [checks.function, shown.call(chunk)];
    found.push({ key: 'function', detail: `the function of ${label()} differs`, expected, got, place });
  }
  if (checks.has) {
    const held = {
      label,
      value: subject.argumentsOf(chunk),
      shown: (part: Value, { path }: { path: readonly Value[] }) =>
        shown.inState(part, chunk, str(path.at(-1) ?? '')),
      place: ({ path }: { path: readonly Value[] }) =>
        valuePlaceOf(chunk, path[0] ?? null) ?? placeOf(chunk, 'state'),
    };
    found.push(...misfits(subject, held, 'has', checks.has));
  }
  for (const key of RELATIONS) {
    for (const other of checks[key] === undefined ? [] : selectorsIn(checks[key]))
      found.push(...judgeRelation(subject, chunk, key, other));
  }
  if (found.length > 0 || !subject.doubts(chunk)) return found;
  return [subject.doubt(label(), subject.branch(chunk))];
}

function judgeRelation(
  subject: Subject,
  chunk: Dict,
  key: (typeof RELATIONS)[number],
  { module = 'id', target }: { module?: string; target: string },
): Mismatch[] {
  const selector: Selector = module === 'sls' ? Dict.of({ sls: target }) : target;
  const selection = select(subject, selector);
  const others = selection.chunks.filter(
    (other) => other !== chunk && (['id', 'sls'].includes(module) || other.get('state') === module),
  );
  if (others.length === 0) return [noState(subject, selector, selection, key)];
  const { shown } = subject;
  if (key === 'before' || key === 'after') {
    const isEarlier = (other: Dict): boolean => subject.positionOf(other) < subject.positionOf(chunk);
    const wrong = others.find((other) => isEarlier(other) !== (key === 'after'));
    if (!wrong) return [];
    const detail = `'${shown.label(chunk)}' runs ${key === 'after' ? 'before' : 'after'} '${shown.label(wrong)}'`;
    return [{ key, detail, place: placeOf(chunk, 'order') ?? placeOf(chunk, 'state') }];
  }
  const named = subject.namedBy(chunk, key);
  // One ID may have a state of each of several modules, and a requisite then names one of them.
  const ids = new Set(others.filter((other) => named.has(other)).map((other) => other.get('__id__')));
  const lacked = others.find((other) => !ids.has(other.get('__id__')));
  if (!lacked) return [];
  const list = (chunks: readonly Dict[]): string =>
    [...new Set(chunks.map((one) => `- ${shown.label(one)}\n`))].join('');
  return [
    {
      key,
      detail: `the ${key} of '${shown.label(chunk)}' does not name '${shown.label(lacked)}'`,
      expected: list([lacked]),
      got: list([...named]),
      place: placeOf(chunk, key) ?? placeOf(chunk, 'state'),
    },
  ];
}
