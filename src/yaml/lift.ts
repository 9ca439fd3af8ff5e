/**
 * js-yaml reads YAML 1.2 to the letter, and Salt reads what libyaml reads. This pass walks the tokens by
 * libyaml's rules, in linear time. It fails at a token that libyaml refuses, and rewrites one that only
 * libyaml accepts. Most often that means putting whatever is in brackets or quotes on one line, because
 * js-yaml is stricter about the indentation there. The grammar is left to js-yaml.
 */

import { SCALAR_STYLE } from 'js-yaml';
import { Fault } from '../base/fault.js';
import { limits } from '../base/limits.js';
import { type Message, say } from '../base/message.js';
import {
  BOM,
  CR,
  codeAt,
  HASH,
  isBlank,
  isMarker,
  LF,
  lineEnd,
  SPACE,
  startsPlain,
  TAB,
} from './characters.js';
import { tabFault, tooDeep, unsupportedYaml, yamlFault } from './fault.js';
import { Rewrite } from './rewrite.js';
import {
  blockScalar,
  closingQuote,
  flowText,
  plainEnd,
  plainLineEnd,
  quoteStyle,
  type Span,
} from './scalars.js';

/** The most characters that libyaml allows from the start of a key to its colon. */
export const MAX_KEY_LENGTH = 1024;

const ANCHOR = /[&*][\w-]+(?=[ \t\r\n?:,\]}%@`]|$)/y;
const TAG = /!(?:<[\w\-;/?:@&=+$.%!~*'(),[\]]+>|[\w\-;/?:@&=+$.%!~*'()]*)/y;
const DIRECTIVE =
  /%(?:YAML[ \t]+1\.[12]|TAG[ \t]+!(?:[\w-]*!)?[ \t]+[\w\-;/?:@&=+$.%!~*'(),[\]]+(?!#))(?=[ \t]*(?:[#\r\n]|$))/y;

const ONLY_PROPERTIES = /(?:[&!][^ \t\r\n]*[ \t]+)?[&!][^ \t\r\n]*(?:[ \t]+#|[ \t]*[\r\n])/y;

/** A block collection, or a bracket. */
interface Level {
  /** The column of the block, or the offset of the bracket. */
  readonly at: number;
  /** Whether a `?` key waits for its `:`. */
  asking: boolean;
  /** Inside a bracket, the key that the bracket itself may be. */
  readonly outerKey?: Key;
}

/** The start of a node that becomes a key if a colon follows on its line. */
interface Key {
  readonly at: number;
  readonly lineStart: number;
  /** It stands where only a key can. */
  readonly required: boolean;
}

export interface Lifted {
  readonly text: string;
  readonly rewrite: Rewrite;
  /** Scalars that stand as `""` in `text`, by the offset between those quotes. */
  readonly hidden: ReadonlyMap<number, Span & { readonly plain: boolean }>;
  /** The first bad token. `text` then ends before it. */
  readonly fault?: Fault;
}

/** `source` has no byte order mark at its start, and no line breaks but LF, CRLF, U+2028 and U+2029. */
export function lift(source: string): Lifted {
  return new Lifter(source).run();
}

class Lifter {
  private readonly text: string;
  private readonly rewrite: Rewrite;
  private readonly hidden = new Map<number, Span & { plain: boolean }>();
  private readonly blocks: Level[] = [{ at: -1, asking: false }];
  private readonly brackets: Level[] = [];
  private at = 0;
  private lineStart = 0;
  private key: Key | undefined = undefined;
  private keyAllowed = true;
  private afterPlain = false;
  /** Whether the last token ended a node. */
  private afterNode = false;
  private document: 'none' | 'directives' | 'open' | 'closed' = 'none';

  constructor(private readonly source: string) {
    this.text = source.replace(/[\u2028\u2029]/g, '\n');
    // js-yaml gives a byte order mark a meaning at the start of any line.
    this.rewrite = new Rewrite(this.text.replaceAll('\ufeff', '_'));
    // It does not count the indentation of the first line.
    this.rewrite.replace(0, 0, '\n');
  }

  run(): Lifted {
    const { text, rewrite, hidden } = this;
    try {
      for (this.skipGap(); this.at < text.length; this.skipGap()) this.token();
      this.endDocument();
      return { text: rewrite.result(text.length), rewrite, hidden };
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      return { text: rewrite.result(this.at), rewrite, hidden, fault };
    }
  }

  private get inFlow(): boolean {
    return this.brackets.length > 0;
  }

  private get indent(): number {
    return this.blocks[this.blocks.length - 1].at;
  }

  private get level(): Level {
    return this.brackets.at(-1) ?? this.blocks[this.blocks.length - 1];
  }

  /** Skips blanks and comments. libyaml skips a tab only where no key could start, and a BOM only at the start of a line. */
  private skipGap(): void {
    const { text, inFlow, at: start } = this;
    let respell = false;
    for (; ; this.at++) {
      const code = codeAt(text, this.at);
      if (code === LF) {
        this.lineStart = this.at + 1;
        this.keyAllowed ||= !inFlow;
      } else if (code === HASH) {
        respell ||= this.at === start;
        this.afterPlain = false;
        this.at = lineEnd(text, this.at) - 1;
      } else if (code === TAB && (inFlow || !this.keyAllowed || this.afterPlain)) respell = true;
      else if (code === BOM && this.at === this.lineStart) respell = true;
      else if (code !== SPACE && code !== CR) break;
    }
    this.afterPlain = false;
    const newLine = this.lineStart >= start;
    if (respell || (inFlow && newLine)) {
      // The comment keeps a plain scalar from running on into the next line.
      this.rewrite.replace(
        start,
        this.at,
        newLine && !inFlow ? ` #\n${' '.repeat(this.at - this.lineStart)}` : ' ',
      );
    }
  }

  private token(): void {
    const { text, at, inFlow } = this;
    if (this.key && this.isStale(this.key)) this.dropKey();
    if (!inFlow) while (this.indent > at - this.lineStart) this.blocks.pop();
    if (at === this.lineStart && (text[at] === '%' || isMarker(text, at))) {
      this.marker();
      return;
    }
    if (this.document === 'closed') throw yamlFault(say`text follows '...', which ends the document`, at);
    if (this.document === 'directives') throw yamlFault(say`expected '---' after the directive`, at);
    this.document = 'open';
    const plain = startsPlain(text, at, inFlow);
    if (inFlow && this.afterNode && !',:]}'.includes(text[at]))
      throw this.misplaced(say`expected ',' or the closing bracket`);
    if (plain) this.plain();
    else this.indicator(text[at]);
    this.afterNode = plain || !'-?:,[{&!'.includes(text[at]);
  }

  private indicator(char: string): void {
    if (char === ':') this.colon();
    else if (char === '-' || char === '?') this.entry(char);
    else if (char === '"' || char === "'") this.quoted();
    else if (char === '[' || char === '{') this.open();
    else if (char === ']' || char === '}' || char === ',') this.separator(char);
    else if (char === '&' || char === '*' || char === '!') this.property(char === '!' ? TAG : ANCHOR);
    else if ((char === '|' || char === '>') && !this.inFlow) this.block();
    else if (char === '\t') throw tabFault(this.at);
    else
      throw this.misplaced(
        say`a value without quotes cannot start with '%', '@', '\`', '|' or '>': quote it`,
      );
  }

  private marker(): void {
    const { text, at, document } = this;
    const char = text[at];
    if (char === '%') {
      DIRECTIVE.lastIndex = at;
      if (!DIRECTIVE.test(text))
        throw yamlFault(say`a line that starts with '%' must be a %YAML 1.1 or %TAG directive`, at);
    }
    this.endDocument(char !== '.');
    const started = document === 'open' || document === 'closed';
    if (started && char !== '.')
      throw yamlFault(say`a second document starts here, and Salt reads only one: remove the '---'`, at);
    if (!started && char === '.') throw yamlFault(say`'...' ends a document that has not begun`, at);
    this.document = char === '%' ? 'directives' : char === '-' ? 'open' : 'closed';
    this.at = char === '%' ? DIRECTIVE.lastIndex : at + 3;
    this.keyAllowed = false;
  }

  private endDocument(more = false): void {
    if (this.inFlow) throw yamlFault(say`a bracket is never closed`, this.level.at);
    if (this.document === 'directives' && !more)
      throw yamlFault(say`expected '---' after the directive`, this.at);
    this.dropKey();
  }

  /** Blames an open bracket if the rest of the text cannot close it, and otherwise the token at hand. */
  private misplaced(detail: Message): Fault {
    const rest = this.inFlow ? this.text.slice(this.at) : '';
    const closers = rest.replace(/[^\]}]+/g, '').length - rest.replace(/[^[{]+/g, '').length;
    if (!this.inFlow || closers >= this.brackets.length) return yamlFault(detail, this.at);
    return yamlFault(say`a bracket is never closed`, this.level.at);
  }

  private isStale({ at, lineStart }: Key): boolean {
    if (lineStart !== this.lineStart || this.at - at > 2 * MAX_KEY_LENGTH) return true;
    return this.at - at > MAX_KEY_LENGTH && [...this.text.slice(at, this.at)].length > MAX_KEY_LENGTH;
  }

  private dropKey(): void {
    if (this.key?.required) {
      this.at = this.key.at;
      throw yamlFault(
        say`could not find the ':' of this key; if the line continues a value, indent it`,
        this.at,
      );
    }
    this.key = undefined;
  }

  private startNode(): void {
    if (!this.keyAllowed) return;
    const { at, lineStart } = this;
    this.dropKey();
    this.key = { at, lineStart, required: !this.inFlow && this.indent === at - lineStart };
    this.keyAllowed = false;
  }

  private enterBlock(at: number): void {
    if (!this.inFlow && at - this.lineStart > this.indent)
      this.blocks.push({ at: at - this.lineStart, asking: false });
  }

  private entry(char: string): void {
    if (this.inFlow ? char === '-' : !this.keyAllowed) {
      throw this.misplaced(
        say`'${char} ' is not allowed here: start it on a line of its own, or quote the value`,
      );
    }
    this.enterBlock(this.at);
    this.dropKey();
    if (char === '?' && this.inFlow && this.text[this.level.at] === '[') this.checkQuestion();
    this.level.asking = char === '?' || this.level.asking;
    this.keyAllowed = !this.inFlow;
    this.pass(this.at + 1);
  }

  /** libyaml loses the token after a `?` that has no key, in a list in brackets. */
  private checkQuestion(): void {
    const emptyKey = /(?:[ \t\r\n]|#[^\n]*\n)*[:,\]]/y;
    emptyKey.lastIndex = this.at + 1;
    if (emptyKey.test(this.text)) throw unsupportedYaml(say`a lone '?' in brackets`, this.at);
  }

  private colon(): void {
    const { key, inFlow } = this;
    if (!key && !inFlow && !this.keyAllowed) {
      throw yamlFault(
        say`mapping values are not allowed here: check the indentation, or quote a value that holds ': '`,
        this.at,
      );
    }
    this.enterBlock(key?.at ?? this.at);
    if (!key && !this.level.asking) {
      throw this.misplaced(
        inFlow ? say`found ':' where a ',' or a key was expected` : say`the key before ':' is missing`,
      );
    }
    this.level.asking = false;
    this.keyAllowed = !key && !inFlow;
    this.key = undefined;
    this.pass(this.at + 1);
  }

  /** Moves to the end of an indicator or anchor, after which js-yaml wants a blank. */
  private pass(end: number): void {
    this.at = end;
    if (!isBlank(codeAt(this.text, end))) this.rewrite.replace(end, end, ' ');
  }

  private open(): void {
    if (this.brackets.length >= limits().nesting) throw tooDeep(this.at);
    this.startNode();
    this.brackets.push({ at: this.at++, asking: false, outerKey: this.key });
    this.key = undefined;
    this.keyAllowed = true;
  }

  private separator(char: string): void {
    if (!this.inFlow)
      throw yamlFault(say`found ',', ']' or '}' outside brackets: quote the whole value`, this.at);
    this.level.asking = false;
    this.keyAllowed = char === ',';
    this.key = char === ',' ? undefined : this.brackets.pop()?.outerKey;
    this.at++;
  }

  private property(pattern: RegExp): void {
    const { text, at } = this;
    pattern.lastIndex = at;
    if (!pattern.test(text)) {
      throw yamlFault(
        say`'*' and '&' start the name of an anchor, of letters and digits: quote a value that starts so`,
        at,
      );
    }
    const end = pattern.lastIndex;
    if (pattern === TAG && !isBlank(codeAt(text, end)) && !(this.inFlow && text[end] === ',')) {
      throw yamlFault(say`'!' starts a tag: quote a value that starts so`, at);
    }
    ONLY_PROPERTIES.lastIndex = at;
    // js-yaml wants the root indented as far as its anchor or tag on a line above.
    if (this.indent < 0 && !this.inFlow && !this.key && this.keyAllowed && ONLY_PROPERTIES.test(text))
      this.rewrite.replace(at, at, '\n');
    this.startNode();
    this.pass(end);
  }

  private plain(): void {
    const { text, at: start, inFlow } = this;
    this.startNode();
    const firstEnd = plainLineEnd(text, start, inFlow);
    const end = plainEnd(text, firstEnd, this.indent, inFlow);
    // js-yaml takes no lone dash before a comma or bracket.
    if (end > firstEnd || (end === start + 1 && text[start] === '-')) {
      this.hide(end, { text: flowText(this.source.slice(start, end), SCALAR_STYLE.PLAIN), start, end }, true);
    }
    this.at = end;
    this.afterPlain = true;
  }

  private quoted(): void {
    const { text, at: open } = this;
    this.startNode();
    const end = closingQuote(text, open);
    if (text.slice(open, end).includes('\n')) {
      const value = flowText(this.source.slice(open + 1, end), quoteStyle(text.charCodeAt(open)));
      this.hide(end + 1, { text: value, start: open + 1, end }, false);
    }
    this.at = end + 1;
  }

  private block(): void {
    const { at, indent } = this;
    this.dropKey();
    const span = blockScalar(this.text, at, indent, this.source);
    // libyaml lets the indicator stand right under its key.
    if (at - this.lineStart === indent && !this.afterNode) this.rewrite.replace(at, at, ' ');
    this.hide(span.end, span, false, '""\n');
    this.at = this.lineStart = span.end;
    this.keyAllowed = true;
  }

  private hide(end: number, span: Span, plain: boolean, stand = '""'): void {
    this.hidden.set(this.rewrite.replace(this.at, end, stand) + 1, { ...span, plain });
    const lastBreak = this.text.slice(this.at, end).lastIndexOf('\n');
    if (lastBreak >= 0) this.lineStart = this.at + lastBreak + 1;
  }
}
