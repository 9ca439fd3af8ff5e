// Fills in the `=>` lines of a file of Go templates from Go itself. The format is in docs/testing.md.
//
//   node scripts/record-go-cases.mjs test/gotemplate/cases.txt
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ORACLE = fileURLToPath(new URL('differential/kinds/gotemplate.go', import.meta.url));
// The context stays text, since JSON.parse would lose 1.0.
const ENTRY = /^@ \{"context": (.*)\}\n|^#(?: .*)?\n|^\n|^((?:.*\n)+?)=>.*/gm;

const [path] = process.argv.slice(2);
const text = readFileSync(path, 'utf8');
const samples = [];
let context = '{}';
for (const [, changed, lines] of text.matchAll(ENTRY)) {
  context = changed ?? context;
  if (lines) samples.push({ source: lines.slice(0, -1), context });
}
const outcomes = JSON.parse(execFileSync('go', ['run', ORACLE], { input: JSON.stringify(samples) }));
const shown = ({ result, detail }) =>
  detail ? `error: ${detail.replaceAll('\n', ' ')}` : JSON.stringify(result);
writeFileSync(
  path,
  text.replace(ENTRY, (whole, _, lines) => (lines ? `${lines}=> ${shown(outcomes.shift())}` : whole)),
);
