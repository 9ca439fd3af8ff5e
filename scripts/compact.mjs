// Part of the build. V8 holds the whole text of a program, in every process that runs it.

/** For esbuild. Names stay, and lines are short enough for the trace of a crash. */
export const COMPACT = { legalComments: 'none', minifyWhitespace: true, lineLimit: 200 };

/** esbuild leaves other characters in regexes, and one of them makes V8 hold the text at twice the size. */
export function inAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
