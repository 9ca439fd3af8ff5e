/** Render pipes such as `jinja|yaml`, as `salt.template.compile_template` runs them. */

import { Fault, type Place } from '../../base/fault.js';
import { SourceMap } from '../../jinja/runtime/source-map.js';
import { normalizeNewlines } from '../../jinja/syntax/parse.js';
import { str } from '../../python/operations/print.js';
import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { type Job, type SlsRequest, slsJob, type TemplateRequest, templateJob } from '../context/jobs.js';
import { jsonData, slsData, type Text } from '../context/loading/load.js';
import { inlineFile } from '../files/overlay.js';
import type { Session } from '../session/session.js';
import { engineForFile, engineNamed } from './registry.js';
import { renderStateconf } from './stateconf.js';

export interface Rendered {
  /** Absent if the pipe ends in a template engine. */
  readonly data?: Value;
  /** The template engine's output. */
  readonly text?: string;
}

export function renderSls(session: Session, request: SlsRequest): Rendered {
  return compileTemplate(session, slsJob(session, request));
}

/** A file template's text. */
export function renderTemplate(session: Session, request: TemplateRequest & { renderer?: string }): string {
  const job = templateJob(session, request);
  return runPipe(session, job, request.renderer ?? engineForFile(job.file.path).name).text ?? '';
}

/** Runs a file through its shebang's pipe, or else through `fallback`. */
export function compileTemplate(session: Session, job: Job, fallback?: string): Rendered {
  const source = job.file.text();
  if (!/\S/.test(source)) return { data: new Dict() };
  const shebang = /^#!(?!\/)([^\r\n]*)/.exec(source)?.[1];
  return runPipe(session, job, shebang ?? fallback ?? str(session.opts.get('renderer') ?? 'jinja|yaml'));
}

export function runPipe(session: Session, job: Job, pipe: string): Rendered {
  const start = (): Place => {
    const source = session.compilingPillar ? undefined : normalizeNewlines(job.file.text());
    return { file: job.file.path, line: 1, column: 1, source };
  };
  const stateconf = /^\s*stateconf(?: ([^|]*))?$/.exec(pipe);
  if (stateconf) return { data: stateconfStage(session, job, stateconf[1]?.trim() ?? '', start) };
  let input: Text | undefined;
  let data: Value | undefined;
  let text: string | undefined;
  for (const name of stagesOf(pipe, start)) {
    if (data !== undefined)
      throw new Fault('runtime', `the renderer ${name} needs text, not data`, { place: start() });
    const engine = engineNamed(name);
    if (engine) {
      input = engine.render(session, input ? { ...job, file: inlineFile(job.file.path, input.text) } : job);
      text = input.text;
    } else {
      input ??= unrendered(session, job.file.text(), start);
      data = name === 'yaml' ? yamlStage(session, input) : jsonStage(session, input);
    }
  }
  return { data, text };
}

function stateconfStage(session: Session, job: Job, argline: string, start: () => Place): Value {
  try {
    return renderStateconf(
      session,
      job,
      argline,
      (part) => runPipe(session, part, 'jinja|yaml').data ?? null,
    );
  } catch (error) {
    if (error instanceof Fault) error.place ??= start();
    throw error;
  }
}

function stagesOf(pipe: string, start: () => Place): string[] {
  if (pipe === 'jinja|yaml') return ['jinja', 'yaml'];
  // Old releases spelled `jinja|yaml` as `yaml_jinja`, and `saltern` is the renderer in integrations/salt.
  const names = pipe
    .trim()
    .replace(/^saltern +(?=jinja)/, '')
    .replace(/^saltern\b/, 'jinja|yaml')
    .replace(/^(yaml|json|yamlex)_(jinja|mako|wempy)$/, '$2|$1')
    .split('|');
  const stages = names.map((stage) => stage.trim().split(' ', 1)[0]);
  const lacking = stages.filter((name) => name !== 'yaml' && name !== 'json' && !engineNamed(name));
  if (lacking.length === 0) return stages;
  const detail = `the renderer ${lacking.map((name) => `'${name}'`).join(' and ')} is not supported; jinja, yaml and json are`;
  throw new Fault('unsupported', detail, { place: start() });
}

function unrendered(session: Session, text: string, start: () => Place): Text {
  return {
    text,
    map: session.traced ? new SourceMap(text, [{ start: 0, end: text.length, place: start() }]) : undefined,
  };
}

function yamlStage(session: Session, input: Text): Value {
  const data = slsData(session, input);
  return truthy(data) ? data : new Dict();
}

function jsonStage(session: Session, input: Text): Value {
  // Blanking the shebang keeps every offset.
  const text = input.text.replace(/^#!.*\n/, (line) => `${' '.repeat(line.length - 1)}\n`);
  return /\S/.test(text) ? jsonData(session, { ...input, text }) : new Dict();
}
