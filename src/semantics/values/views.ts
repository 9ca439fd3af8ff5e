/** What a dict's `keys()`, `items()` and `values()` return. They follow later changes to the dict. */
import { same } from '../operations/compare.js';
import { DictWalk, toList } from '../operations/iterate.js';
import { guarded, repr } from '../operations/print.js';
import type { Dict } from './dict.js';
import { PyObject, type Value } from './object.js';
import { PySet, SetLike } from './set.js';
import { Tuple } from './types.js';

function viewName(dict: Dict, part: string): string {
  return `${dict.ordered ? 'odict' : 'dict'}_${part}`;
}

function viewRepr(view: PyObject): string {
  return guarded(view, '...', () => `${view.typeName}(${repr(toList(view))})`);
}

function valueAt(key: Value, dict: Dict): Value {
  return dict.get(key) as Value;
}

function itemAt(key: Value, dict: Dict): Value {
  return new Tuple([key, valueAt(key, dict)]);
}

abstract class SetView extends SetLike {
  constructor(readonly dict: Dict) {
    super();
  }

  override len(): number {
    return this.dict.size;
  }

  override repr(): string {
    return viewRepr(this);
  }

  /** Unlike a set, a view takes any iterable on the other side. */
  override binary(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (operator !== '-') return undefined;
    const [kept, dropped] = reflected ? [other, this] : [this, other];
    const difference = new PySet(toList(kept));
    for (const item of toList(dropped)) difference.delete(item);
    return difference;
  }
}

export class DictKeys extends SetView {
  get typeName(): string {
    return viewName(this.dict, 'keys');
  }

  override iter(): Iterable<Value> {
    return new DictWalk(this.dict);
  }

  override contains(item: Value): boolean {
    return this.dict.has(item);
  }
}

export class DictItems extends SetView {
  get typeName(): string {
    return viewName(this.dict, 'items');
  }

  override iter(): Iterable<Value> {
    return new DictWalk(this.dict, itemAt);
  }

  override contains(item: Value): boolean {
    if (!(item instanceof Tuple) || item.items.length !== 2) return false;
    const value = this.dict.get(item.items[0]);
    return value !== undefined && same(value, item.items[1]);
  }
}

export class DictValues extends PyObject {
  constructor(readonly dict: Dict) {
    super();
  }

  get typeName(): string {
    return viewName(this.dict, 'values');
  }

  override len(): number {
    return this.dict.size;
  }

  override iter(): Iterable<Value> {
    return new DictWalk(this.dict, valueAt);
  }

  override repr(): string {
    return viewRepr(this);
  }
}
