/**
 * Text to Jinja's syntax tree. `Lexer` extends nunjucks's tokenizer, and its parser is extended in
 * steps: `Cursor`, `ExpressionParser`, `BlockParser`, `StatementParser`. Nothing outside this folder
 * touches nunjucks, and its compiler and runtime are never loaded. recover.ts is for a text that is being typed.
 */

import { limits } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { Lexer, tooDeep } from './lexer.js';
import type { LexerOptions, Tags, Template } from './nodes.js';
import { StatementParser } from './statements.js';

const BODIES = new Set(['body', 'elif', 'orElse']);

/** Makes every line ending `\n`. The offsets in a tree and in a syntax error count in this text. */
export function normalizeNewlines(source: string): string {
  return source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source;
}

/** Fails with `syntax` where Jinja's lexer or parser would, and with `limit` for what is nested too deeply. */
export function parse(text: string, options: LexerOptions, tags: Tags): Template {
  const source = normalizeNewlines(text);
  const kept = options.keep_trailing_newline || !source.endsWith('\n') ? source : source.slice(0, -1);
  const lexer = new Lexer(kept, options);
  const body = new StatementParser(lexer, tags).parse();
  // Each level takes a token, but for the few that a tag puts around its expression.
  if (2 * lexer.longestTag > limits().nesting) checkDepth(body, -1);
  return { source, body };
}

/**
 * Chains such as `a + b + c` deepen the tree without brackets, and whoever walks it recurses.
 * A statement counts as -1, so that its expressions start at 0. The parser has bounded the blocks.
 */
function checkDepth(part: object, depth: number): void {
  const { kind, at } = part as { kind?: string; at: number };
  if (kind && depth > limits().nesting) throw tooDeep(say`expressions`, at);
  if (kind === 'Const') return;
  for (const field in part) {
    const child = part[field as keyof object] as unknown;
    if (typeof child !== 'object' || child === null) continue;
    checkDepth(child, BODIES.has(field) ? -1 : depth + (kind ? 1 : 0));
  }
}
