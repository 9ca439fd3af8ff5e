import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import type { Context } from './context.js';

/** An imported template: what it exports, and the text that it wrote. */
export class TemplateModule extends PyObject {
  override readonly isHtml = true;
  constructor(
    readonly context: Context,
    readonly text = context.template.render(context),
  ) {
    super();
  }

  get typeName(): string {
    return 'TemplateModule';
  }

  exports(): Dict {
    const { vars } = this.context;
    const exports = new Dict();
    vars.each((value, name) => {
      if (this.getattr(name as string) !== undefined) exports.adopt(vars, name, value);
    });
    return exports;
  }

  override getattr(name: string): Value | undefined {
    return this.context.exported(name);
  }

  override str(): string {
    return this.text;
  }

  override repr(): string {
    return `<TemplateModule ${repr(this.context.template.name)}>`;
  }
}
