/** The page that the emitter writes on: columns, indentation, and libyaml's folding of each style of scalar. */
import { checkSize } from '../base/limits.js';

export const BREAK = /[\r\n\x85\u2028\u2029]/;

/** What libyaml writes only as an escape. It counts characters past U+FFFF among them. */
export const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const ESCAPED = /[^\x20\x21\x23-\x5b\x5d-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
const ESCAPED_IN_ASCII = /[^\x20\x21\x23-\x5b\x5d-\x7e]/gu;
const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029'].map((char, i) => [char, `\\${'0abtnvfre"\\N_LP'[i]}`]),
);

/** The inside of a double-quoted scalar, on one line. */
export function escapeText(text: string, unicode: boolean): string {
  return text.replace(unicode ? ESCAPED : ESCAPED_IN_ASCII, (char) => {
    const point = char.codePointAt(0) as number;
    const [letter, digits] = point <= 0xff ? ['x', 2] : point <= 0xffff ? ['u', 4] : ['U', 8];
    return ESCAPES.get(char) ?? `\\${letter}${point.toString(16).toUpperCase().padStart(digits, '0')}`;
  });
}

/** Splits into lines, at the even indices, and the runs of line breaks between them. */
const BREAK_RUNS = /([\n\u2028\u2029]+)/;

const LINE_STARTS = Array.from({ length: 40 }, (_, indent) => '\n'.padEnd(indent + 1));

export class Writer {
  text = '';
  column = 0;
  /** Negative outside any collection. */
  indent = -1;
  /** Whether the line so far is only indentation, in which `-`, `?` and `:` count. */
  inIndentation = true;
  private afterBlank = true;

  constructor(
    readonly width: number,
    private readonly check: (size: number) => void = checkSize,
  ) {}

  /** Goes to the current indentation, on a new line unless it can be reached on this one. */
  newLine(): void {
    const indent = Math.max(this.indent, 0);
    if (!this.inIndentation || this.column > indent || (this.column === indent && !this.afterBlank)) {
      this.put(LINE_STARTS[indent] ?? `\n${' '.repeat(indent)}`);
      this.column = indent;
    } else if (this.column < indent) this.put(' '.repeat(indent - this.column));
    this.afterBlank = this.inIndentation = true;
  }

  /** Writes `text` right after what is there. */
  attach(text: string): void {
    this.put(text);
    this.afterBlank = this.inIndentation = false;
  }

  /** Writes `text` with a blank before it. */
  word(text: string): void {
    if (!this.afterBlank) this.put(' ');
    this.attach(text);
  }

  openBracket(bracket: string): void {
    this.word(bracket);
    this.afterBlank = true;
  }

  /** Starts a line with `-`, `?` or `:`, after which a nested block may begin. */
  bullet(indicator: string): void {
    this.newLine();
    this.word(indicator);
    this.inIndentation = true;
  }

  plain(text: string, folds: boolean): void {
    this.word(folds ? '' : text);
    if (folds) this.line(text, true);
  }

  singleQuoted(text: string, folds: boolean): void {
    this.word("'");
    const doubled = text.includes("'") ? text.replaceAll("'", "''") : text;
    const parts = BREAK.test(text) ? doubled.split(BREAK_RUNS) : [doubled];
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (i % 2 === 0) this.line(part, folds);
      else {
        this.breaks(part.startsWith('\n') ? `\n${part}` : part);
        this.newLine();
      }
    }
    this.attach("'");
  }

  doubleQuoted(text: string, folds: boolean, unicode: boolean): void {
    this.word('"');
    this.line(escapeText(text, unicode), folds, true);
    this.attach('"');
  }

  /** Writes `header`, such as `|-`, and the lines below it. */
  block(header: string, text: string): void {
    const folded = header.startsWith('>');
    this.word(header);
    this.breaks('\n');
    this.afterBlank = true;
    const parts = text.split(BREAK_RUNS);
    for (const [i, part] of parts.entries()) {
      if (i % 2 === 1) {
        const betweenWords = folded && /^[^ ]/.test(parts[i - 1]) && /^[^ ]/.test(parts[i + 1]);
        this.breaks(betweenWords && part.startsWith('\n') ? `\n${part}` : part);
      } else if (part !== '') {
        this.newLine();
        this.line(part, folded, false, true);
        this.inIndentation = false;
      }
    }
  }

  /**
   * Writes text that has no line breaks, and turns a space past the width into one. In double quotes that
   * is the first space of a run, in a folded block the last, and elsewhere only a single one.
   */
  private line(text: string, folds: boolean, escaped = false, inBlock = false): void {
    let from = 0;
    for (let at = 0; folds && this.column + text.length - from > this.width; at++) {
      at = text.indexOf(' ', Math.max(at, from + this.width + 1 - this.column, 1));
      if (at < 0 || at === text.length - 1) break;
      const more = text[at + 1] === ' ';
      if ((text[at - 1] === ' ' && !inBlock) || (more && !escaped)) continue;
      this.put(text.slice(from, at));
      this.inIndentation = false;
      this.newLine();
      if (more) this.put('\\');
      from = at + 1;
    }
    this.put(from === 0 ? text : text.slice(from));
    if (text !== '' && !inBlock) this.afterBlank = this.inIndentation = false;
  }

  private breaks(text: string): void {
    this.put(text);
    this.column = 0;
    this.inIndentation = true;
  }

  private put(text: string): void {
    this.check(this.text.length + text.length);
    this.text += text;
    this.column += text.length;
  }
}
