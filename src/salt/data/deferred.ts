import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { PyObject, type Value } from '../../semantics/values/object.js';

/** An option that only a call on the master could give. `config.get` makes that call, and any other use is refused. */
export class Deferred extends PyObject {
  constructor(
    readonly fun: string,
    readonly args: readonly Value[],
  ) {
    super();
  }

  get typeName(): string {
    return this.refuse();
  }

  private readonly refuse = (): never => {
    throw unsupported(
      say`this option of the master needs ${this.fun}: read it with config.get, and answer that call`,
    );
  };

  override bool = this.refuse;
  override len = this.refuse;
  override iter = this.refuse;
  override contains = this.refuse;
  override repr = this.refuse;
  override eq = this.refuse;
  override hash = this.refuse;
  override getattr = this.refuse;
  override getitem = this.refuse;
  override binary = this.refuse;
}
