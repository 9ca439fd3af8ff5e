/**
 * Values as JSON. None, bools, strings and safe ints are themselves. Any other is a list that starts with a tag:
 *
 *   int hex negative | float repr | bytes base64 | markup text | range start stop step | tuple ...items
 *   dict, odict, list or set, with its number and items; a dict's are its keys and values in turn
 *   ref number                       a container that has crossed before
 *   mine number type traits          any other object, which stays with the sender; `yours number` returns it
 *   subdict, namedtuple              a dict or tuple with methods of its own, so it comes with a `mine` too
 *   view kind dict | root name       a dict's keys, values or items; the grains, pillar or opts
 */
import { checkSize, spend } from '../base/limits.js';
import { floatRepr } from '../semantics/operations/print.js';
import { Dict } from '../semantics/values/dict.js';
import type { PyObject, Value } from '../semantics/values/object.js';
import { Range } from '../semantics/values/range.js';
import { PySet } from '../semantics/values/set.js';
import { Bytes, Float, int, isComputed, Markup, Tuple, Unknown } from '../semantics/values/types.js';
import { DictItems, DictKeys, DictValues } from '../semantics/values/views.js';
import { Foreign, ForeignDict, ForeignTuple, type Operate } from './foreign.js';
import { type Container, Heap } from './heap.js';

export type Form = null | boolean | number | string | Form[];

/** What the codec needs of the call that is running. */
export interface Surroundings {
  readonly operate: Operate;
  /** The latest unknown value, once there is one. */
  unknown(): Unknown | undefined;
  root(name: string): Dict;
  /** Python gets a dict that may have more keys than we know. */
  doubt(unseen: Unknown): void;
}

export class Codec {
  readonly heap = new Heap();
  /** By Python's numbers for them. */
  readonly foreign: Foreign[] = [];
  /** An unknown value that was among what was last encoded. Python cannot carry one, so its call must not run. */
  metUnknown: Unknown | undefined = undefined;
  private readonly lent: PyObject[] = [];

  constructor(private readonly surroundings: () => Surroundings) {}

  /** The containers that we have changed, and `values`. */
  encode(values: readonly Value[]): [changes: Form[], values: Form[]] {
    this.metUnknown = undefined;
    const changes = this.heap.changed().map(([number, container]) => this.contents([number], container));
    return [changes, values.map((value) => this.formOf(value))];
  }

  /** Applies Python's `changes`, and gives `values`. */
  decode(changes: readonly Form[][], values: readonly Form[]): Value[] {
    for (const change of changes) this.heap.fill(change[0] as number, this.itemsOf(change, 1));
    return this.itemsOf(values, 0);
  }

  private contents(form: Form[], container: Container | readonly Value[]): Form[] {
    if (container instanceof Dict)
      container.each((item, key) => form.push(this.formOf(key), this.formOf(item)));
    else
      for (const item of container instanceof PySet ? container.items() : container)
        form.push(this.formOf(item));
    spend(1 + (form.length >> 3));
    return form;
  }

  private formOf(value: Value): Form {
    if (typeof value === 'string') {
      const unknown = this.surroundings().unknown();
      return unknown && isComputed(value, unknown) ? this.objectForm(unknown) : value;
    }
    if (typeof value === 'bigint') return ['int', (value < 0n ? -value : value).toString(16), value < 0n];
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof ForeignDict || value instanceof ForeignTuple) return this.objectForm(value.original);
    if (value instanceof Dict && value.unseen) this.surroundings().doubt(value.unseen);
    if (value instanceof Dict) return this.containerForm(value.ordered ? 'odict' : 'dict', value);
    if (Array.isArray(value)) return this.containerForm('list', value);
    if (value instanceof PySet) return this.containerForm('set', value);
    if (value instanceof Tuple) return this.contents(['tuple'], value.items);
    if (value instanceof Float) return ['float', floatRepr(value.value)];
    if (value instanceof Bytes) return ['bytes', value.data.toString('base64')];
    if (value instanceof Range) return ['range', value.start, value.stop, value.step];
    if (value instanceof Markup) {
      const text = this.formOf(value.text);
      return typeof text === 'string' ? ['markup', text] : text;
    }
    if (value instanceof DictKeys || value instanceof DictValues || value instanceof DictItems)
      return ['view', value.typeName.replace(/^o?dict_/, ''), this.formOf(value.dict)];
    return this.objectForm(value);
  }

  private containerForm(tag: string, container: Container): Form {
    const known = this.heap.numberOf(container);
    return known === undefined ? this.contents([tag, this.heap.add(container)], container) : ['ref', known];
  }

  private objectForm(object: PyObject): Form {
    if (object instanceof Foreign && this.foreign[object.number] === object) return ['yours', object.number];
    if (object instanceof Unknown) this.metUnknown = object;
    return ['mine', this.lent.push(object) - 1, object.typeName];
  }

  private itemsOf(forms: readonly Form[], start: number): Value[] {
    spend(1 + (forms.length >> 3));
    checkSize(forms.length - start);
    const items: Value[] = [];
    for (let at = start; at < forms.length; at++) {
      const form = forms[at];
      if (typeof form === 'string') checkSize(form.length);
      items.push(Array.isArray(form) ? this.valueOf(form) : form);
    }
    return items;
  }

  private valueOf(form: Form[]): Value {
    const [tag, first, second, third] = form;
    switch (tag) {
      case 'ref':
        return this.heap.get(first as number);
      case 'dict':
      case 'odict':
        return this.container(Object.assign(new Dict(), { ordered: tag === 'odict' }), form, 2);
      case 'subdict':
        return this.container(
          new ForeignDict(this.valueOf(second as Form[]) as Foreign, third as boolean),
          form,
          4,
        );
      case 'list':
        return this.container([], form, 2);
      case 'set':
        return this.container(new PySet(), form, 2);
      case 'tuple':
        return new Tuple(this.itemsOf(form, 1));
      case 'namedtuple':
        return new ForeignTuple(this.valueOf(first as Form[]) as Foreign, this.itemsOf(form, 2));
      case 'int':
        return int(BigInt(first as string) * (second ? -1n : 1n));
      case 'float':
        return new Float(Number((first as string).replace('inf', 'Infinity')));
      case 'bytes':
        return new Bytes(Buffer.from(first as string, 'base64'));
      case 'markup':
        return new Markup(first as string);
      case 'range':
        return new Range(first as number, second as number, third as number);
      case 'root':
        return this.surroundings().root(first as string);
      case 'yours':
        return this.lent[first as number];
      default:
        return this.foreignOf(first as number, second as string, third as string[]);
    }
  }

  /** It is added before its items, which may hold it. */
  private container(empty: Container, form: Form[], start: number): Container {
    const number = this.heap.add(empty, form[1] as number);
    return this.heap.fill(number, this.itemsOf(form, start));
  }

  private foreignOf(number: number, type: string, traits: string[]): Foreign {
    this.foreign[number] ??= new Foreign(number, type, traits, this.surroundings().operate);
    return this.foreign[number];
  }
}
