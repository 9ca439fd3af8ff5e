/** Jinja's global functions, and the objects that they make. */

import { spend } from '../base/limits.js';
import { say, term } from '../base/message.js';
import type { Random } from '../semantics/library/random.js';
import { updateDict } from '../semantics/methods/dict.js';
import { toIndex } from '../semantics/operations/convert.js';
import { repr } from '../semantics/operations/print.js';
import { truthy } from '../semantics/operations/truth.js';
import { capitalize } from '../semantics/text/casing.js';
import { join } from '../semantics/text/strings.js';
import { Bound, type Builtins, builtin, invoke } from '../semantics/values/builtin.js';
import { Dict } from '../semantics/values/dict.js';
import { pyError, typeError, valueError } from '../semantics/values/exceptions.js';
import { PyObject, type Value } from '../semantics/values/object.js';
import { Range } from '../semantics/values/range.js';
import { Markup, Tuple } from '../semantics/values/types.js';
import type { EvalContext } from './eval-context.js';
import { Undefined } from './undefined.js';

/** The sandbox's `MAX_RANGE`. */
const LONGEST_RANGE = 100_000;

export const GLOBAL_FUNCTIONS: Builtins<EvalContext> = {
  // range(1, 6, 2) | list -> [1, 3, 5]
  range: builtin('start, stop?, step?, /', (_, first, second?: Value, step = 1) => {
    const [start, stop] = second === undefined ? [0, first] : [first, second];
    const range = new Range(toIndex(start), toIndex(stop), toIndex(step));
    if (range.len() <= LONGEST_RANGE) return range;
    throw pyError(
      'OverflowError',
      say`Jinja's sandbox allows a range of at most ${term(LONGEST_RANGE)} numbers`,
    );
  }),

  // dict({'a': 1}, b=2) -> {'a': 1, 'b': 2}
  dict: builtin('*args, **kwargs', (_, args: Value[], kwargs: Dict) => newDict('dict', args, kwargs)),

  // {% set ns = namespace(found=false) %}{% set ns.found = true %}
  namespace: builtin(
    '*args, **kwargs',
    (_, args: Value[], kwargs: Dict) => new Namespace(newDict('namespace', args, kwargs)),
  ),

  // cycler('odd', 'even').next() -> 'odd'
  cycler: builtin('*items', (_, items: Value[]) => {
    if (items.length === 0) throw pyError('RuntimeError', say`cycler needs at least one item`);
    return new Cycler(items);
  }),

  // {% set comma = joiner() %}{{ comma() }}a{{ comma() }}b -> a, b
  joiner: builtin('sep?', (_, separator = ', ') => new Joiner(separator)),

  // lipsum(1, false, 3, 4) -> 'Dolor magna elit.'
  lipsum: builtin('n?, html?, min?, max?', (context, count = 5, html = true, min = 20, max = 100) => {
    const paragraphs: string[] = [];
    while (paragraphs.length < toIndex(count)) {
      paragraphs.push(paragraph(context.random(), toIndex(min), toIndex(max)));
    }
    if (!truthy(html)) return join('\n\n', paragraphs);
    return new Markup(
      join(
        '\n',
        paragraphs.map((text) => `<p>${text}</p>`),
      ),
    );
  }),
};

function newDict(name: string, args: Value[], kwargs: Dict): Dict {
  if (args.length === 0) return kwargs;
  if (args.length > 1) throw typeError(say`${term(name)}() takes at most 1 positional argument`);
  if (args[0] instanceof Undefined) args[0].fail();
  return updateDict(new Dict(), args[0]).update(kwargs);
}

/** The one object whose attributes `set` can assign, which carries values out of a loop. */
export class Namespace extends PyObject {
  constructor(readonly attributes: Dict) {
    super();
  }

  get typeName(): string {
    return 'Namespace';
  }

  override getattr(name: string): Value | undefined {
    return this.attributes.get(name);
  }

  override repr(): string {
    return `<Namespace ${repr(this.attributes)}>`;
  }
}

class Cycler extends PyObject {
  private static readonly next = builtin<Cycler>('', (cycler) => {
    const item = cycler.items[cycler.position];
    cycler.position = (cycler.position + 1) % cycler.items.length;
    return item;
  });

  private static readonly reset = builtin<Cycler>('', (cycler) => {
    cycler.position = 0;
    return null;
  });

  private position = 0;

  constructor(private readonly items: readonly Value[]) {
    super();
  }

  get typeName(): string {
    return 'Cycler';
  }

  override getattr(name: string): Value | undefined {
    if (name === 'next') return new Bound(name, Cycler.next, this);
    if (name === 'reset') return new Bound(name, Cycler.reset, this);
    if (name === 'current') return this.items[this.position];
    if (name === 'items') return new Tuple(this.items);
    return name === 'pos' ? this.position : undefined;
  }
}

class Joiner extends PyObject {
  private static readonly next = builtin<Joiner>('', (joiner) => {
    const text = joiner.used ? joiner.sep : '';
    joiner.used = true;
    return text;
  });

  private used = false;

  constructor(private readonly sep: Value) {
    super();
  }

  get typeName(): string {
    return 'Joiner';
  }

  override getattr(name: string): Value | undefined {
    return name === 'sep' || name === 'used' ? this[name] : undefined;
  }

  override call(args: Value[], kwargs?: Dict): Value {
    return invoke('joiner', Joiner.next, this, args, kwargs);
  }
}

const LOREM_WORDS =
  `lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut
  labore et dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi`.split(
    /\s+/,
  );

/** Random sentences of `min` words or more in all, and fewer than `max`. */
function paragraph(random: Random, min: number, max: number): string {
  if (min >= max) throw valueError(say`lipsum needs a min below its max`);
  const sentences: string[] = [];
  let left = random.randint(min, max - 1);
  spend(1 + Math.max(left, 0));
  do {
    const length = Math.min(left, random.randint(10, 19));
    const words = Array.from({ length }, () => random.choice(LOREM_WORDS));
    sentences.push(`${capitalize(words.join(' '))}.`);
    left -= length;
  } while (left > 0);
  return sentences.join(' ');
}
