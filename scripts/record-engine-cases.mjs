// Fills in the `=>` lines of a file of Go or HCL templates from Go or OpenTofu. The format is in CONTRIBUTING.md.
//
//   node scripts/record-engine-cases.mjs go test/gotemplate/cases.txt
//   node scripts/record-engine-cases.mjs hcl test/hcl/cases.txt
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const kind = (file) => fileURLToPath(new URL(`differential/kinds/${file}`, import.meta.url));
const ORACLES = { go: ['go', 'run', kind('gotemplate.go')], hcl: [process.execPath, kind('hcl.mjs')] };
// The context stays text, since JSON.parse would lose 1.0.
const ENTRY = /^@ \{"context": (.*)\}\n|^#(?: .*)?\n|^\n|^((?:.*\n)+?)=>.*/gm;

const [engine, path] = process.argv.slice(2);
const [program, ...args] = ORACLES[engine];
const text = readFileSync(path, 'utf8');
const samples = [];
let context = '{}';
for (const [, changed, lines] of text.matchAll(ENTRY)) {
  context = changed ?? context;
  if (lines) samples.push({ source: lines.slice(0, -1), context });
}
const outcomes = JSON.parse(execFileSync(program, args, { input: JSON.stringify(samples) }));
const shown = ({ result, detail }) =>
  detail ? `error: ${detail.replaceAll('\n', ' ')}` : JSON.stringify(result);
writeFileSync(
  path,
  text.replace(ENTRY, (whole, _, lines) => (lines ? `${lines}=> ${shown(outcomes.shift())}` : whole)),
);
