/** The characters of YAML's syntax. Readers find END past the text. */
export const END = 0;
export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const DOUBLE_QUOTE = 0x22;
export const HASH = 0x23;
export const AMPERSAND = 0x26;
export const SINGLE_QUOTE = 0x27;
export const STAR = 0x2a;
export const COMMA = 0x2c;
export const DASH = 0x2d;
export const DOT = 0x2e;
export const COLON = 0x3a;
export const GREATER = 0x3e;
export const QUESTION = 0x3f;
export const OPEN_LIST = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_LIST = 0x5d;
export const OPEN_DICT = 0x7b;
export const PIPE = 0x7c;
export const CLOSE_DICT = 0x7d;
export const BOM = 0xfeff;

/** V8 slows a whole function down once it has read past the end of a string. */
export function codeAt(text: string, at: number): number {
  return at < text.length ? text.charCodeAt(at) : END;
}

/** A space, a tab, a line break or the end. Other control characters are refused before any reading. */
export function isBlank(code: number): boolean {
  return code <= SPACE;
}

export function isBreak(code: number): boolean {
  return code === LF || code === CR;
}

export function isFlowIndicator(code: number): boolean {
  return code === COMMA || (code | 0x20) === OPEN_DICT || (code | 0x20) === CLOSE_DICT;
}

/** Whether `---` or `...` stands at `at`, which must be the start of a line. */
export function isMarker(text: string, at: number): boolean {
  return (text.startsWith('---', at) || text.startsWith('...', at)) && isBlank(codeAt(text, at + 3));
}

/** The offset of the line feed that ends the line, or of the end of the text. */
export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

const INDICATORS = new Uint8Array(128);
for (const char of '-?:,[]{}#&*!|>\'"%@`') INDICATORS[char.charCodeAt(0)] = 1;

/** Whether a scalar without quotes starts at `at`. */
export function startsPlain(text: string, at: number, inFlow: boolean): boolean {
  const code = codeAt(text, at);
  if (code >= 128 || INDICATORS[code] === 0) return !isBlank(code);
  return (
    (code === DASH || (!inFlow && (code === QUESTION || code === COLON))) && !isBlank(codeAt(text, at + 1))
  );
}
