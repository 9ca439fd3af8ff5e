import { spend } from '../../base/limits.js';
import type { SourceMap } from '../../jinja/runtime/source-map.js';
import { Dict } from '../../semantics/values/dict.js';
import { slsJob, templateJob } from '../context/jobs.js';
import { placeFields } from '../context/places.js';
import type { Job, Rendered } from '../context/renderer.js';
import { inlineFile } from '../files/overlay.js';
import { requireFile, requireSls } from '../files/sls.js';
import { engineForFile, isEngine } from '../renderers/registry.js';
import type { Session } from '../session/session.js';
import { operation } from './operation.js';
import { PLACE } from './reply-fields.js';
import { TARGET_FIELDS, WEB } from './request-fields.js';
import { anything, flag, type Input, listOf, text } from './schema.js';

const FIELDS = {
  ...TARGET_FIELDS,
  'source?': text('Inline template text.'),
  'explain?': flag('Adds `lines`: what wrote each line of `text`.'),
};

export const render = operation({
  tag: 'Templates',
  summary: 'Render an SLS, a file template or inline text',
  description: 'Give exactly one of `sls`, `path` and `source`. `Accept: text/plain` gives `text` alone.',
  examples: {
    'An SLS': { sls: 'chrony.config', ...WEB },
    'A file template': { path: 'chrony/files/chrony.conf.jinja', ...WEB },
    'Inline text, with an answer': {
      source: "kernel: {{ salt['cmd.run']('uname -r') }}\nfamily: {{ grains.os_family }}\n",
      answers: [{ fun: 'cmd.run', args: ['uname -r'], result: '6.1.0-18-amd64' }],
      ...WEB,
    },
  },
  request: FIELDS,
  exactlyOne: ['sls', 'path', 'source'],
  goesWith: { from_sls: 'path' },
  reply: {
    'data?': anything('What the last renderer gave. A file template has none.'),
    'text?': text("The template engine's output."),
    'lines?': listOf(PLACE, 'With `explain`: the place that wrote each line of `text`. Liquid gives none.'),
  },
  mode: ({ explain }) => (explain ? 'traced' : 'plain'),
  run(session, input) {
    const { data, text, map } = targetOf(session, input).run();
    return { data, text, lines: input.explain && map && text !== undefined ? linesOf(text, map) : undefined };
  },
});

/** A line belongs to whatever wrote its first character that is not white space. */
function linesOf(text: string, map: SourceMap): Dict[] {
  let end = 0;
  return text
    .split(/(?<=\n)/)
    .filter(Boolean)
    .map((line) => {
      spend(1);
      const start = end;
      end += line.length;
      return Dict.of(placeFields(map.placeAt(start + Math.max(line.search(/\S/), 0))));
    });
}

export interface Target {
  readonly job: Job;
  run(): Rendered;
}

/** What a request to `/render` or `/context` names: an SLS, a file template or inline text. */
export function targetOf(session: Session, input: Input<typeof FIELDS>): Target {
  const { saltenv } = session;
  const tree = session.requireTree(saltenv);
  const { sls, path, source = '', from_sls: fromSls, context, renderer } = input;
  const piped = (job: Job, pipe: string): Target => ({
    job,
    run: () => session.render({ ...job, context }, pipe),
  });

  if (path !== undefined) {
    const file = requireFile(tree, path, saltenv);
    const all = Dict.of({ source: `salt://${file.path}` }).update(context ?? new Dict());
    const job = templateJob(session, { saltenv, file, context: all, fromSls });
    return piped(job, renderer ?? engineForFile(file.path).name);
  }
  const file = sls === undefined ? inlineFile('source', source) : requireSls(tree, sls, saltenv);
  // Inline text for an engine alone is a file template, and as such has no path variables.
  if (sls === undefined && renderer !== undefined && isEngine(renderer)) {
    return piped(templateJob(session, { saltenv, file, context }), renderer);
  }
  const job = slsJob(session, { saltenv, sls: sls ?? '', file, context });
  if (sls !== undefined && renderer !== undefined) return piped(job, renderer);
  return { job, run: () => session.compileTemplate({ ...job, context }, renderer) };
}
