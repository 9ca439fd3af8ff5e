/** Masking repeats the renders behind a message. So work that spans many SLS files lists theirs again when it is reused. */
import type { Dict } from '../../semantics/values/dict.js';
import { detached } from '../files/reuse/detached.js';
import type { SourceFile } from '../files/site.js';
import type { SlsName } from '../files/sls.js';
import { slsJob } from './jobs.js';
import type { RenderContext } from './render-context.js';
import type { Job, Render } from './renderer.js';

/** The render of an SLS or a top file, as the store holds it. */
export interface KeptSls extends SlsName, Pick<Render, 'path' | 'pipe'> {}

export function keptRenders(renders: readonly Render[]): KeptSls[] {
  return renders.map(({ path, pipe, job }) => ({
    path,
    pipe: detached(pipe),
    saltenv: detached(job.saltenv),
    sls: detached(job.variables.get('sls') as string),
  }));
}

/** Lists them in the journal. `given` has the variables that they got. A plain request has no message that needs them. */
export function skipRenders(context: RenderContext, renders: readonly KeptSls[], given?: Dict): void {
  if (!context.trace) return;
  for (const kept of renders) context.journal.renders.push(new SkippedRender(kept, context, given));
}

/** Few are ever repeated, so its job is made only then. */
class SkippedRender implements Render {
  readonly path: string;
  readonly pipe: string;
  readonly chunk = undefined;
  private made: Job | undefined = undefined;

  constructor(
    private readonly kept: KeptSls,
    private readonly context: RenderContext,
    private readonly given: Dict | undefined,
  ) {
    this.path = kept.path;
    this.pipe = kept.pipe;
  }

  get job(): Job {
    const { context, kept } = this;
    const { saltenv, sls, path } = kept;
    const file = context.requireTree(saltenv).file(path) as SourceFile;
    this.made ??= slsJob(context, { saltenv, sls, file, context: this.given });
    return this.made;
  }
}
