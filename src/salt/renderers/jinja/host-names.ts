/**
 * A render that only tests its host's name depends on the answer, and not on the name. So the file cache hears only
 * of the answer, as it does from the matchers, and the template gets a name that stands for all that give it.
 */
import type { NameTest } from '../../../jinja/runtime/environment.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../../semantics/values/types.js';
import { DictKeys } from '../../../semantics/values/views.js';
import { type Look, tell, unwatched } from '../../../semantics/values/watch.js';

const HOST_NAMES = new Map([
  ['grains', ['id', 'host', 'fqdn', 'nodename', 'localhost']],
  ['opts', ['id']],
]);

/** No such name is empty, computed or a path with colons, each of which a test would treat in its own way. */
const ORDINARY = /^[\w.-]+$/;
/** Stands for every name that fails a test. */
const NOBODY = '?';
/** A longer list is likely to have every host, and checking it for each would take longer than the render. */
const MOST_NAMES = 256;

export function isHostName(variable: string, key: string): boolean {
  return HOST_NAMES.get(variable)?.includes(key) ?? false;
}

/** A subclass may do more on a read, as made-up grains do. */
function isBare(value: Value | undefined): value is Dict {
  return value instanceof Dict && value.constructor === Dict && !value.unseen;
}

function ordinaryName(holder: Dict, key: Value): string | undefined {
  const name = isBare(holder) ? holder.get(key) : undefined;
  return typeof name === 'string' && ORDINARY.test(name) ? name : undefined;
}

const IS_ORDINARY: Look<Dict> = {
  observe: (holder, key) => unwatched(() => ordinaryName(holder, key)) !== undefined,
  onlyDecides: true,
};

/** See `Environment.peekName`. */
export function peekName(holder: Value | undefined, key: string): string | undefined {
  if (!(holder instanceof Dict)) return undefined;
  tell(holder, IS_ORDINARY, key);
  return unwatched(() => ordinaryName(holder, key));
}

/** Gives the name that stands for `name`. For `in` and `==`, `operand` has each name between spaces. */
type Choice = (name: string, operand: string) => string;

interface Test {
  readonly choose: Choice;
  /** Its key is that of the name, a space, and the operand. */
  readonly look: Look<Dict>;
}

function testOf(choose: Choice): Test {
  const observe = (holder: Dict, asked: Value): Value => {
    const cut = (asked as string).indexOf(' ');
    const name = unwatched(() => ordinaryName(holder, (asked as string).slice(0, cut)));
    return name === undefined ? null : choose(name, (asked as string).slice(cut + 1));
  };
  return { choose, look: { observe, onlyDecides: true } };
}

const AMONG = testOf((name, names) => (names.includes(` ${name} `) ? name : NOBODY));

const TESTS: Record<NameTest, Test> = {
  in: AMONG,
  equals: AMONG,
  contains: testOf((name, part) => (name.includes(part) ? part : NOBODY)),
  startswith: testOf((name, part) => (name.startsWith(part) ? part : NOBODY)),
  endswith: testOf((name, part) => (name.endsWith(part) ? part : NOBODY)),
};

/** See `Environment.alikeName`. With no `operand`, the name stays. */
export function alikeName(holder: Dict, key: string, name: string, test: NameTest, operand?: Value): string {
  const spelled = operand === undefined ? undefined : spell(test, operand);
  if (spelled === undefined) {
    tell(holder, Dict.VALUE, key);
    return name;
  }
  tell(holder, TESTS[test].look, `${key} ${spelled}`);
  return TESTS[test].choose(name, spelled);
}

/** Nothing if the test might learn more of a name than `choose` does. */
function spell(test: NameTest, operand: Value): string | undefined {
  if (test === 'equals') return namesAmong([operand]);
  if (test !== 'in') return typeof operand === 'string' && ORDINARY.test(operand) ? operand : undefined;
  const dict = operand instanceof DictKeys ? operand.dict : operand;
  if (!(dict instanceof Dict)) return namesAmong(itemsOf(operand));
  tell(dict, NAMES_AMONG_KEYS);
  return namesAmongKeys(dict);
}

const NAMES_AMONG_KEYS: Look<Dict> = { observe: namesAmongKeys, onlyDecides: true };

function namesAmongKeys(dict: Dict): string | undefined {
  return unwatched(() => (isBare(dict) && dict.size <= MOST_NAMES ? namesAmong(dict.keys()) : undefined));
}

function namesAmong(members: readonly Value[] | undefined): string | undefined {
  if (!members || members.length > MOST_NAMES || !members.every(isKnownScalar)) return undefined;
  return ` ${members.filter((member) => typeof member === 'string' && ORDINARY.test(member)).join(' ')} `;
}

function isKnownScalar(value: Value): boolean {
  if (typeof value === 'string') return value !== NOBODY && !value.includes(Unknown.text);
  return typeof value !== 'object' || value === null;
}
