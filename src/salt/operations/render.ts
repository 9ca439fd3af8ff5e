import { Dict } from '../../python/values/dict.js';
import { slsJob, templateJob } from '../context/jobs.js';
import type { Job, Rendered } from '../context/renderer.js';
import { inlineFile } from '../files/overlay.js';
import { requireFile, requireSls } from '../files/sls.js';
import { engineForFile, isEngine } from '../renderers/registry.js';
import type { Operation, Session } from '../session/session.js';

export interface Target {
  readonly job: Job;
  run(): Rendered;
}

/** What a request to `/render` or `/context` names: an SLS, a file template or inline text. */
export function targetOf(session: Session): Target {
  const { saltenv } = session;
  const tree = session.requireTree(saltenv);
  const [sls, path, renderer] = ['sls', 'path', 'renderer'].map((field) => session.text(field));
  const context = session.dict('context');
  const piped = (job: Job, pipe: string): Target => ({ job, run: () => session.render(job, pipe) });

  if (path !== undefined) {
    const file = requireFile(tree, path, saltenv);
    const all = Dict.of({ source: `salt://${file.path}` }).update(context ?? new Dict());
    const job = templateJob(session, { saltenv, file, context: all, fromSls: session.text('from_sls') });
    return piped(job, renderer ?? engineForFile(file.path).name);
  }
  const file =
    sls === undefined ? inlineFile('source', session.text('source') ?? '') : requireSls(tree, sls, saltenv);
  // Inline text for an engine alone is a file template, and as such has no path variables.
  if (sls === undefined && renderer !== undefined && isEngine(renderer)) {
    return piped(templateJob(session, { saltenv, file, context }), renderer);
  }
  const job = slsJob(session, { saltenv, sls: sls ?? '', file, context });
  if (sls !== undefined && renderer !== undefined) return piped(job, renderer);
  return { job, run: () => session.compileTemplate(job, renderer) };
}

/** `POST /render`. */
export const render: Operation = (session) => {
  const { data, text } = targetOf(session).run();
  return Dict.of({ data, text });
};
