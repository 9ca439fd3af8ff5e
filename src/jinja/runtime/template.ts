import type { Place } from '../../base/fault.js';
import { type Extent, Lines } from '../../base/lines.js';
import { tokenEnd } from '../../base/spans.js';
import type { Builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import type { Tags } from '../syntax/nodes.js';
import { normalizeNewlines } from '../syntax/parse.js';
import type { Arm } from './arm.js';
import type { Context } from './context.js';
import type { TemplateModule } from './module.js';

/** The tags, filters and tests of an environment. The builtins get that Environment as their context. */
export interface Dialect {
  readonly tags: Tags;
  readonly filters: ReadonlyMap<string, Builtin<never>>;
  readonly tests: ReadonlyMap<string, Builtin<never>>;
  /** Whether the host has a further filter or test, which is looked up when it runs. */
  isAdded?(kind: 'filter' | 'test', name: string): boolean;
  /** Whether `variable[key]` differs for each host: see compiler/host-names.ts. */
  isHostName?(variable: string, key: string): boolean;
  /** What `{{ value }}` prints, if not `printable`. */
  readonly print?: (value: Value) => string;
}

/** A part of a text that has `\n` for every line ending. */
export type Span = readonly [start: number, end: number];

/** What a message about one operation points at. Compiled code names it by its index in `Program.sites`. */
export interface Site extends Extent {
  /** Where it starts instead if `start` is on an earlier line, so that a message has the line of the operator. */
  readonly at: number;
  readonly literal: boolean;
}

export type RenderFunction = (context: Context, template: Template) => string;

/** A compiled template. It holds nothing of any request or path, so all renders share it. */
export interface Program {
  readonly root: RenderFunction;
  readonly blocks: ReadonlyMap<string, RenderFunction>;
  /** The first is the start of the template. */
  readonly sites: readonly Site[];
  /** The first is the whole template. A plain program has none. */
  readonly arms: readonly Arm[];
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
  /** By the number of their site. A traced render asks for one at each operation. */
  readonly places = new Map<number, Place>();

  /** Offsets count as if `omitted` were not there. */
  constructor(
    text: string,
    readonly omitted: Span = [0, 0],
  ) {
    this.lines = new Lines(normalizeNewlines(text));
  }

  /** `secret` is for a file of the pillar. No excerpt may show its text. */
  place(file: string, { start, at, end, literal }: Site, secret: boolean): Place {
    let from = this.lines.positionOf(this.inFile(at));
    if (at - start < from.column) from = { line: from.line, column: from.column - (at - start) };
    const { line, column } = from;
    const to = end > at ? this.lines.positionOf(this.inFile(end - 1) + 1) : from;
    const { line: endLine, column: endColumn } = to;
    const { text } = this.lines;
    return secret
      ? { file, line, column, endLine, endColumn, literal, secretSource: text, inPillar: true }
      : { file, line, column, endLine, endColumn, literal, source: text, inPillar: false };
  }

  /** The site of a parser's fault. Without an `end` it is the token at `offset`. */
  siteAt(offset: number, end?: number): Site {
    const at = this.inFile(offset);
    end ??= offset + tokenEnd(this.lines.text, at) - at;
    return { start: offset, at: offset, end, literal: true };
  }

  private inFile(offset: number): number {
    const [start, end] = this.omitted;
    return offset < start ? offset : offset + end - start;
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

  place(site: number): Place {
    const { source, file, secret } = this;
    const known = source.places.get(site);
    // Files with one content share the source.
    if (known?.file === file && known.inPillar === secret) return known;
    const place = source.place(file, this.program.sites[site], secret);
    source.places.set(site, place);
    return place;
  }

  /** The span of an arm's body. */
  placeOfArm(arm: number): Place {
    const { start, end } = this.program.arms[arm];
    return this.source.place(this.file, { start, at: start, end, literal: false }, this.secret);
  }

  /** That of an arm's condition. */
  lineOfArm(arm: number): number {
    const { at } = this.program.arms[arm];
    return this.source.place(this.file, { start: at, at, end: at, literal: false }, this.secret).line;
  }

  /** The template's own `text` at `site` as two parts with their places, if a line was left out of its middle. */
  textParts(site: number, text: string): [string, Place][] | undefined {
    const { start, end } = this.program.sites[site];
    const gap = this.source.omitted[0];
    if (gap <= start || gap >= end) return undefined;
    // Only a shebang can come before such a line.
    const cut = text.indexOf('\n') + 1;
    const rest = this.source.place(this.file, this.source.siteAt(gap, end), this.secret);
    return [
      [text.slice(0, cut), this.place(site)],
      [text.slice(cut), rest],
    ];
  }
}
