import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { regexError } from './tree.js';

const CONTROLS = new Map([...'abfnrtv'].map((letter, index) => [letter, '\x07\b\f\n\r\t\v'[index]]));
const HEX_DIGITS = new Map([
  ['x', /[\da-f]{2}/iy],
  ['u', /[\da-f]{4}/iy],
  ['U', /[\da-f]{8}/iy],
]);

/** Reads a pattern or a replacement template, which write characters and groups in much the same way. */
export class Scanner {
  private at = 0;

  constructor(private readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Reads `literal` if it comes next. */
  skip(literal: string): boolean {
    const found = this.sees(literal);
    if (found) this.at += literal.length;
    return found;
  }

  sees(literal: string): boolean {
    return this.text.startsWith(literal, this.at);
  }

  /** Reads what a sticky `pattern` matches next. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** The same, but fails with `problem` if there is no match. */
  expect(pattern: RegExp, problem: string): RegExpExecArray {
    const found = this.take(pattern);
    if (!found) throw regexError(problem);
    return found;
  }

  character(): string {
    return this.expect(/./suy, 'unexpected end of pattern')[0];
  }

  /** After a backslash: the number of a group, unless the digits are an octal escape. */
  groupNumber(): number | undefined {
    const digits = this.take(/(?![0-7]{3})[1-9]\d?/y);
    return digits ? Number(digits[0]) : undefined;
  }

  /** After a backslash: an octal escape or a control character such as `\n`. */
  simpleEscape(): string | undefined {
    const octal = this.take(/[0-7]{1,3}/y);
    if (!octal) return CONTROLS.get(this.take(/[abfnrtv]/y)?.[0] ?? '');
    const code = Number.parseInt(octal[0], 8);
    if (code > 0o377) throw regexError('octal escape value outside of range 0-0o377');
    return String.fromCharCode(code);
  }

  /** After a backslash in a pattern: the code of the one character that is meant. */
  escapedCode(): number {
    const simple = this.simpleEscape();
    const character = simple ?? this.character();
    if (simple !== undefined || !/[a-z\d]/i.test(character)) return character.codePointAt(0) as number;
    if (character === 'N' && this.sees('{'))
      throw unsupported(say`\\N{name} in a regular expression is not supported`);
    const digits = HEX_DIGITS.get(character);
    const code = digits && Number.parseInt(this.expect(digits, `incomplete escape \\${character}`)[0], 16);
    if (code === undefined || code > 0x10ffff) throw regexError(`bad escape \\${character}`);
    return code;
  }
}
