import type { Value } from '../../../semantics/values/object.js';
import { whereaboutsOf } from '../../data/masking/origins.js';
import type { Redactor, Source } from '../../data/masking/redactor.js';
import { PILLAR } from './named.js';
import type { PlannedFile, PlannedState, Side } from './side.js';

/** The parts of a state on one side, as a reader may see them. */
export class ShownState {
  constructor(
    readonly state: PlannedState,
    private readonly side: Side,
    private readonly redactor: Redactor,
  ) {}

  /** `under` is the argument that has it, and is empty for the ID. */
  text(text: string, under: string): string {
    return this.redactor.text(text, { ...this.source(), under });
  }

  /** Of its module or its function. */
  name(name: string): string {
    return this.redactor.name(name, this.source());
  }

  /** An argument's name, and then the keys inside it. */
  path([argument, ...keys]: readonly string[]): string {
    const source = this.source(argument);
    const name = argument === PILLAR ? argument : this.redactor.name(argument, source);
    return [name, ...keys.map((key) => this.redactor.text(key, source))].join(':');
  }

  value(value: Value, path: readonly string[]): Value {
    return this.redactor.value(value, { ...this.source(path[0]), under: path.at(-1) });
  }

  nameOf({ name, source }: PlannedFile): string {
    return this.redactor.text(name, {
      ...this.source(),
      under: 'name',
      beside: source ? [`salt://${source}`] : [],
    });
  }

  /** `paths` name the file on the minion and in the roots, on either side. */
  contents({ copied }: PlannedFile, text: string, paths: readonly string[]): string {
    return this.redactor.file(text, paths, this.source(), copied ? undefined : this.state.chunk);
  }

  private source(argument?: string): Source {
    const { chunk } = this.state;
    const side = this.side.hidden;
    return chunk && argument !== PILLAR ? { side, ...whereaboutsOf(chunk) } : { side, isData: true };
  }
}
