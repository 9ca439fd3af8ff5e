/** The editor has one kind of line end, and a file keeps its own. */
import { diffArrays } from 'diff';

const LINES = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** `typed`, in which each line that `base` has too ends as it does there. Others end as most of its lines do. */
export function withEndsOf(base: string, typed: string): string {
  if (!base.includes('\r')) return typed;
  const old = base.match(LINES) ?? [];
  const usual = old.filter((line) => line.endsWith('\r\n')).length * 2 >= old.length - 1 ? '\r\n' : '\n';
  const lines: string[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(old.map(withLf), typed.match(LINES) ?? [])) {
    if (added) lines.push(value.join('').replaceAll('\n', usual));
    else if (!removed) lines.push(old.slice(at, at + value.length).join(''));
    if (!added) at += value.length;
  }
  const text = lines.join('');
  // A lone CR before a new line's LF would make one line end of two.
  return withLf(text) === typed ? text : typed.replaceAll('\n', usual);
}
