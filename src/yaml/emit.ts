/** Lays nodes out, byte for byte as libyaml 0.2.5 does. */
import { resolveTag } from './resolve.js';
import { BREAK, UNPRINTABLE, Writer } from './writer.js';

export type Style = '' | "'" | '"' | '|' | '>';

export interface ScalarNode {
  /** Without the prefix `tag:yaml.org,2002:`. */
  readonly tag: string;
  readonly text: string;
  /** A wish, which is overruled where the text could not be read back. */
  readonly style: Style;
  /** Set where `isHarmless` is known to hold, which spares the other looks at the text. */
  readonly harmless?: boolean;
  /** Keeps a block that libyaml would quote for its tabs, or for spaces at the end of a line. */
  readonly insists?: boolean;
  anchor?: string;
}

export interface CollectionNode {
  readonly tag: 'seq' | 'map' | 'set';
  /** A mapping's keys and values alternate. */
  readonly children: OutNode[];
  flow: boolean;
  anchor?: string;
}

export type OutNode = ScalarNode | CollectionNode;

export interface Layout {
  readonly indent?: number;
  /** Negative for lines of any length. */
  readonly width?: number;
  readonly allowUnicode?: boolean;
  readonly explicitStart?: boolean;
  readonly explicitEnd?: boolean;
}

const MAX_SIMPLE_KEY_BYTES = 128;
const NOT_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $/;
const NOT_PLAIN_IN_FLOW = /[,?[\]{}:]/;
const SPACE_THEN_BREAK = / [\n\u2028\u2029]/;
const BREAK_THEN_SPACE = /[\n\u2028\u2029] /;
const HARMLESS = /^[\w/][\w./-]*$/;

/** Whether `text` holds nothing that has a meaning in YAML's syntax. Most keys and paths are such. */
export function isHarmless(text: string): boolean {
  return HARMLESS.test(text);
}

export function emit(root: OutNode, layout: Layout, check?: (size: number) => void): string {
  return new Emitter(layout, check).document(root);
}

class Emitter {
  private readonly out: Writer;
  private readonly step: number;
  private readonly unicode: boolean;
  private readonly anchored = new Set<OutNode>();
  private inFlow = false;
  /** Whether the last block scalar keeps its blank lines, so that the document needs an end. */
  private openEnded = false;

  constructor(
    private readonly layout: Layout,
    check?: (size: number) => void,
  ) {
    const { indent = 2, width = 0, allowUnicode = true } = layout;
    this.step = indent > 1 && indent < 10 ? indent : 2;
    this.unicode = allowUnicode;
    this.out = new Writer(width < 0 ? Infinity : width > 2 * this.step ? width : 80, check);
  }

  document(root: OutNode): string {
    const { out, layout } = this;
    if (layout.explicitStart) out.word('---');
    this.node(root);
    out.newLine();
    return layout.explicitEnd || this.openEnded ? `${out.text}...\n` : out.text;
  }

  private node(node: OutNode, role?: 'key' | 'value'): void {
    const { out } = this;
    if (node.anchor !== undefined) {
      if (this.anchored.has(node)) {
        out.word(role === 'key' ? `*${node.anchor} ` : `*${node.anchor}`);
        return;
      }
      this.anchored.add(node);
      out.word(`&${node.anchor}`);
    }
    const { indent } = out;
    out.indent = Math.max(indent, 0) + this.step;
    if ('text' in node) this.scalar(node, role === 'key');
    else {
      if (node.tag === 'set') out.word('!!set');
      if (this.inFlow || node.flow || node.children.length === 0) this.flow(node);
      else {
        const underKey = node.tag === 'seq' && role === 'value' && !out.inIndentation;
        if (indent < 0 || underKey) out.indent -= this.step;
        this.block(node);
      }
    }
    out.indent = indent;
  }

  private flow({ tag, children }: CollectionNode): void {
    const { out, inFlow } = this;
    const isList = tag === 'seq';
    out.openBracket(isList ? '[' : '{');
    this.inFlow = true;
    for (let i = 0; i < children.length; i += isList ? 1 : 2) {
      if (i > 0) out.attach(',');
      if (out.column > out.width) out.newLine();
      if (isList) this.node(children[i]);
      else this.entry(children[i], children[i + 1]);
    }
    this.inFlow = inFlow;
    out.attach(isList ? ']' : '}');
  }

  private block({ tag, children }: CollectionNode): void {
    for (let i = 0; i < children.length; i += tag === 'seq' ? 1 : 2) {
      if (tag === 'seq') {
        this.out.bullet('-');
        this.node(children[i]);
      } else this.entry(children[i], children[i + 1]);
    }
  }

  private entry(key: OutNode, value: OutNode): void {
    const { out, inFlow } = this;
    if (this.isSimpleKey(key)) {
      if (!inFlow) out.newLine();
      this.node(key, 'key');
      out.attach(':');
    } else {
      if (inFlow) out.word('?');
      else out.bullet('?');
      this.node(key, 'value');
      if (inFlow && out.column > out.width) out.newLine();
      if (inFlow) out.word(':');
      else out.bullet(':');
    }
    this.node(value, 'value');
  }

  private isSimpleKey(key: OutNode): boolean {
    if (key.anchor !== undefined && this.anchored.has(key)) return true;
    if (!('text' in key)) return key.children.length === 0;
    if (!key.harmless && BREAK.test(key.text)) return false;
    const room = MAX_SIMPLE_KEY_BYTES - (key.anchor?.length ?? 0);
    // No UTF-16 unit takes more than three bytes, so a short key needs no counting.
    return key.text.length * 3 <= room || Buffer.byteLength(key.text) <= room;
  }

  private scalar(node: ScalarNode, isKey: boolean): void {
    const { out } = this;
    const { tag, text } = node;
    const style = this.styleOf(node, isKey);
    if (tag === 'binary') out.word('!!binary');
    else if (tag !== 'str' && style !== '') out.word('!');
    if (style === '') out.plain(text, !isKey && !node.harmless);
    else if (style === "'") out.singleQuoted(text, !isKey);
    else if (style === '"') out.doubleQuoted(text, !isKey, this.unicode);
    else out.block(style + this.blockHints(text), text);
  }

  private styleOf({ tag, text, style, harmless, insists }: ScalarNode, isKey: boolean): Style {
    if (style === '"' || (insists && !isKey)) return style;
    const readsBack = tag !== 'str' || resolveTag(text) === 'str';
    if (style === '' && harmless) return readsBack ? '' : "'";
    if (UNPRINTABLE.test(text) || SPACE_THEN_BREAK.test(text) || (!this.unicode && /\P{ASCII}/u.test(text)))
      return '"';
    if (style === '|' || style === '>')
      return this.inFlow || isKey || text === '' || text.endsWith(' ') ? '"' : style;
    if (BREAK.test(text)) return BREAK_THEN_SPACE.test(text) ? '"' : "'";
    if (style === "'" || !readsBack || NOT_PLAIN.test(text)) return "'";
    return this.inFlow && NOT_PLAIN_IN_FLOW.test(text) ? "'" : '';
  }

  private blockHints(text: string): string {
    const indentation = /^[ \t]/.test(text) || BREAK.test(text[0]) ? `${this.step}` : '';
    const clipped = BREAK.test(text.slice(-1));
    this.openEnded = clipped && BREAK.test(text.slice(-2)[0]);
    return indentation + (this.openEnded ? '+' : clipped ? '' : '-');
  }
}
