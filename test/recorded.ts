import { readFileSync } from 'node:fs';

const ENTRY = /^@ ([^\n]*)\n|^#(?: [^\n]*)?\n|^\n|^((?:[^\n]*\n)+?)=>([^\n]*)/gm;

/** The cases of a file in the format of CONTRIBUTING.md. `fields` is JSON text. */
export function casesIn(file) {
  let fields = '{}';
  const cases = [];
  for (const [, changed, lines, recorded] of readFileSync(file, 'utf8').matchAll(ENTRY)) {
    if (changed) fields = changed;
    if (lines) cases.push({ fields, source: lines.slice(0, -1), recorded: recorded.trim() });
  }
  return cases;
}
