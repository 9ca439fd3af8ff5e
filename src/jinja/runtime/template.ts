import type { Place } from '../../base/fault.js';
import { Lines } from '../../base/lines.js';
import type { Builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import type { Tags } from '../syntax/nodes.js';
import { normalizeNewlines } from '../syntax/parse.js';
import type { Context } from './context.js';
import type { TemplateModule } from './module.js';

/** The tags, filters and tests of an environment. The builtins get that Environment as their context. */
export interface Dialect {
  readonly tags: Tags;
  readonly filters: ReadonlyMap<string, Builtin<never>>;
  readonly tests: ReadonlyMap<string, Builtin<never>>;
  /** What `{{ value }}` prints, if not `printable`. */
  readonly print?: (value: Value) => string;
}

/** A part of a text that has `\n` for every line ending. */
export type Span = readonly [start: number, end: number];

export type RenderFunction = (context: Context, template: Template) => string;

/** A compiled template. It holds nothing of any request or path, so all renders share it. */
export interface Program {
  readonly root: RenderFunction;
  readonly blocks: ReadonlyMap<string, RenderFunction>;
  /** The variables that it assigns, to suggest for a misspelt one. */
  readonly names: readonly string[];
  /** The variables of which it only ever takes `name.split('/')[0]`. */
  readonly firstFolderOnly: ReadonlySet<string>;
  /** The output, if the template holds nothing but text. */
  readonly constant: string | undefined;
}

/** A template's text, which can turn offsets into lines and columns. */
export class TemplateText {
  private readonly lines: Lines;

  /** Offsets count as if `omitted` were not there. */
  constructor(
    text: string,
    private readonly omitted: Span = [0, 0],
  ) {
    this.lines = new Lines(normalizeNewlines(text));
  }

  /** `secret` is for a file of the pillar. No excerpt may show its text. */
  place(file: string, offset: number, secret: boolean): Place {
    const [start, end] = this.omitted;
    const { line, column } = this.lines.positionOf(offset < start ? offset : offset + end - start);
    const { text } = this.lines;
    return secret
      ? { file, line, column, secretSource: text, inPillar: true }
      : { file, line, column, source: text, inPillar: false };
  }
}

/** A program as one render has loaded it. */
export class Template {
  /** What importing it without context gave, which is kept for the rest of the render. */
  module: TemplateModule | undefined = undefined;

  constructor(
    /** As the importer spelled it. A template that was not loaded by name has none. */
    readonly name: string | null,
    readonly file: string,
    readonly program: Program,
    private readonly source: TemplateText,
    private readonly secret: boolean,
  ) {}

  /** For another render. */
  copy(module: TemplateModule | undefined): Template {
    const copy = new Template(this.name, this.file, this.program, this.source, this.secret);
    copy.module = module;
    return copy;
  }

  render(context: Context): string {
    return this.program.root(context, this);
  }

  place(offset: number): Place {
    return this.source.place(this.file, offset, this.secret);
  }
}
