/** A state's files, where the work that rendered them was kept. Few are ever asked for again, so they are looked up only then. */
import type { Dict } from '../../semantics/values/dict.js';
import type { Unknown } from '../../semantics/values/types.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job, Render } from '../context/renderer.js';
import { type ManagedFile, managedFiles } from './managed.js';

/** For each of a state's files, its render. It has none unless it got as far as its engine. */
export interface KeptRenders {
  readonly renders: readonly (Pick<Render, 'path' | 'pipe' | 'output'> | undefined)[];
  /** The latest unknown value before the state. */
  readonly unknown: Unknown | undefined;
}

/** Call it right after the state's files have rendered. */
export function keptRendersOf(
  { journal }: RenderContext,
  renders: readonly (Render | undefined)[],
  unknown: Unknown | undefined,
): KeptRenders {
  // `KeptFiles` makes every job as the first was made.
  if (renders.length > 1 && !unknown && journal.unknown) spoilWatchers();
  return {
    renders: renders.map((one) => one && { path: one.path, pipe: one.pipe, output: one.output }),
    unknown,
  };
}

export class KeptFiles {
  private files: ManagedFile[] | undefined = undefined;

  /** `chunks` is the whole run. */
  constructor(
    private readonly context: RenderContext,
    private readonly chunk: Dict,
    private readonly chunks: readonly Dict[],
    private readonly kept: KeptRenders,
  ) {}

  /** Lists the renders in the journal again, since masking may repeat them. */
  tellRenders(): this {
    this.kept.renders.forEach((render, index) => {
      if (render) this.context.journal.renders.push(new KeptRender(render, this.chunk, this, index));
    });
    return this;
  }

  at(index: number): ManagedFile {
    this.files ??= this.aside(() => managedFiles(this.context, this.chunk, this.chunks));
    return this.files[index];
  }

  jobAt(index: number): Job {
    return this.aside(() => this.at(index).job() as Job);
  }

  private aside<T>(work: () => T): T {
    return this.context.journal.aside(this.kept.unknown, work);
  }
}

class KeptRender implements Render {
  readonly path: string;
  readonly pipe: string;
  readonly output: string | undefined;
  private made: Job | undefined = undefined;

  constructor(
    { path, pipe, output }: Pick<Render, 'path' | 'pipe' | 'output'>,
    readonly chunk: Dict,
    private readonly files: KeptFiles,
    private readonly index: number,
  ) {
    this.path = path;
    this.pipe = pipe;
    this.output = output;
  }

  get job(): Job {
    this.made ??= this.files.jobAt(this.index);
    return this.made;
  }
}
