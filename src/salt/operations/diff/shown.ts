import type { Value } from '../../../semantics/values/object.js';
import { type Whereabouts, whereaboutsOf } from '../../data/masking/origins.js';
import type { Redactor, Source } from '../../data/masking/redactor.js';
import { PILLAR } from './named.js';
import type { PlannedFile, PlannedState } from './planned.js';
import type { Side } from './side.js';

/** The parts of a state on one side, as a reader may see them in the `form` that a Redactor gives. */
export class ShownState {
  private whereabouts: Whereabouts | undefined;

  constructor(
    readonly state: PlannedState,
    private readonly side: Side,
  ) {}

  /** `under` is the argument that has it, and is empty for the ID. */
  text(form: Redactor, text: string, under: string): string {
    return form.text(text, this.source(undefined, under));
  }

  /** Of its module or its function. */
  name(form: Redactor, name: string): string {
    return form.name(name, this.source());
  }

  /** An argument's name, and then the keys inside it. */
  path(form: Redactor, [argument, ...keys]: readonly string[]): string {
    const source = this.source(argument);
    const name = argument === PILLAR ? argument : form.name(argument, source);
    return [name, ...keys.map((key) => form.text(key, source))].join(':');
  }

  value(form: Redactor, value: Value, path: readonly string[]): Value {
    return form.value(value, this.source(path[0], path.at(-1)));
  }

  nameOf(form: Redactor, { name, source }: PlannedFile): string {
    return form.text(name, this.source(undefined, 'name', source ? [`salt://${source}`] : undefined));
  }

  /** `paths` name the file on the minion and in the roots, on either side. */
  contents(form: Redactor, { copied }: PlannedFile, text: string, paths: readonly string[]): string {
    return form.file(text, paths, this.source(), copied ? undefined : this.state.chunk);
  }

  private source(argument?: string, under?: string, beside?: readonly string[]): Source {
    const { chunk } = this.state;
    const side = this.side.hidden;
    if (!chunk || argument === PILLAR) return { side, isData: true };
    this.whereabouts ??= whereaboutsOf(chunk);
    return { side, sls: this.whereabouts.sls, id: this.whereabouts.id, under, beside };
  }
}

/** Something that was worked out once, and can be shown in any form. */
export type Showable<T> = (form: Redactor) => T;
