/** The protocol counts from 0 and we from 1. Both count UTF-16 units. */
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as lsp from 'vscode-languageserver';
import type { Position, Range } from '../project/editor/question.js';

export function fromPosition({ line, character }: lsp.Position): Position {
  return { line: line + 1, column: character + 1 };
}

export function toPosition({ line, column }: Position): lsp.Position {
  return { line: line - 1, character: column - 1 };
}

export function toRange({ start, end }: Range): lsp.Range {
  return { start: toPosition(start), end: toPosition(end) };
}

/** Nothing for a document that is no file of this machine. */
export function pathOfUri(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

export function uriOfPath(path: string): string {
  return pathToFileURL(path).href;
}
