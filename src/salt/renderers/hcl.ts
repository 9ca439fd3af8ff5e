import { Fault, type Place, unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { load } from '../../hcl/deferred.js';
import type { Host, TemplateFile } from '../../hcl/index.js';
import type { Segment } from '../../jinja/runtime/source-map.js';
import { normpath } from '../../semantics/library/posixpath.js';
import type { Random } from '../../semantics/library/random.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, Unknown } from '../../semantics/values/types.js';
import { compose } from '../../yaml/compose.js';
import { emit } from '../../yaml/emit.js';
import { RepeatedAnchor } from '../../yaml/fault.js';
import type { Renderer, Text } from '../context/renderer.js';
import { LISTING, noteRead } from '../files/reads.js';
import { EngineHost, mappedText } from './engine-host.js';
import { textInput } from './stage.js';

/** HCL, as OpenTofu's `templatefile` renders it. */
export const hcl: Renderer = {
  name: 'hcl',
  extensions: ['.tftpl'],
  run(input, job, context) {
    const { text } = textInput(input, job, 'hcl');
    return new HclRender(new EngineHost(context, job), { path: job.file.path, text: () => text }).run();
  },
};

class HclRender implements Host {
  readonly names: ReadonlySet<string>;
  readonly functions = new Map([['salt', this.salt.bind(this)]]);
  readonly yaml: Host['yaml'] = {
    compose,
    isRepeatedAnchor: (error) => error instanceof RepeatedAnchor,
    emit: (root) => emit(root, {}),
  };
  private readonly segments: Segment[] = [];

  constructor(
    private readonly host: EngineHost,
    private readonly template: TemplateFile,
  ) {
    this.names = new Set(host.definedNames());
  }

  run(): Text {
    const text = this.at(this.place(this.template, 0), () => load().renderTemplate(this.template, this));
    // HCL may join a letter and an accent that were written apart, which shifts all that follows.
    const mapped = this.host.context.trace && text.length === this.segments.at(-1)?.end;
    return mapped ? mappedText(text, this.segments) : { text, map: undefined, spelled: [] };
  }

  variable(name: string): Value {
    return this.host.variable(name) ?? null;
  }

  file(path: string): TemplateFile | undefined {
    return this.host.file(inRoots(path));
  }

  files(folder: string): string[] {
    const start = `${inRoots(folder)}/`.replace(/^\.\//, '');
    noteRead(LISTING);
    const paths = this.host.job.tree.paths();
    spend(paths.length >> 2);
    return paths.flatMap((path) => (path.startsWith(start) ? path.slice(start.length) : []));
  }

  now(): number {
    return this.host.context.now() * 1000;
  }

  random(): Random {
    return this.host.context.random();
  }

  place(file: TemplateFile, offset: number): Place {
    return this.host.place(file.path, file.text(), offset);
  }

  isComputed(text: string): boolean {
    return isComputed(text, this.host.context.journal.unknown);
  }

  lookedUp(dict: Dict, key: string): void {
    this.host.context.trace?.lookedUp(dict, key);
  }

  undecided(place: Place): void {
    const detail = say`this depends on a value that is not known, so the whole directive is ${term(Unknown.text)}`;
    this.host.context.warn('unknown_branch', detail, place);
  }

  wrote(text: string, offset: number, isOwnText: boolean): void {
    if (!this.host.context.trace || text === '') return;
    const start = this.segments.at(-1)?.end ?? 0;
    const place = this.place(this.template, offset);
    this.segments.push({ start, end: start + text.length, place, value: isOwnText ? undefined : text });
  }

  // ${salt("pillar.get", "app:port", 80)}
  private salt([fun, ...args]: Value[], place: Place): Value {
    if (typeof fun !== 'string')
      throw new Fault('runtime', say`salt takes a name such as "pillar.get" first`);
    try {
      return this.at(place, () => this.host.call(fun, args));
    } catch (error) {
      // One that has a place comes from a template that the function rendered.
      if (error instanceof Fault && error.place) error.chain.unshift(place);
      throw error;
    }
  }

  /** Warnings and logs during `work` get this place. */
  private at<T>(place: Place, work: () => T): T {
    return this.host.context.journal.within({ saltenv: this.host.job.saltenv, place: () => place }, work);
  }
}

/** The top of the roots stands for OpenTofu's working directory. Of anything outside, we could only guess. */
function inRoots(path: string): string {
  const normal = normpath(path.replace(/^salt:\/\//, ''));
  if (/^(?:[/~]|\.\.(?:\/|$))/.test(normal)) throw unsupported(say`a path outside the roots cannot be read`);
  return normal;
}
