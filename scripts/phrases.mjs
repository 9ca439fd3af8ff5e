// Part of the build: lists the fixed text of our messages in dist/phrases.json, so that masking leaves it alone.
// src/salt/data/masking/own-words.ts reads it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseAst } from 'rollup/parseAst';

const DIST = new URL('../dist/', import.meta.url);
/** These write no message that is masked. */
const ABOVE_THE_RENDER = /^(cli|client|config|http|service|workbench)[\\/]/;
/** What these functions give is data, also outside quotes. */
const PRINTS_DATA = new Set(['str', 'repr', 'labelOf']);
/** What these give is ours, also inside quotes. */
const PRINTS_OUR_NAME = new Set(['typeName', 'ours']);
/** With less fixed text around it, a name could as well be part of a template's own message. */
const SHORTEST_WITH_NAMES = 8;

const phrases = new Map();
const names = new Set();

function addPhrase(pieces) {
  const fixed = pieces.join('');
  if (pieces.length > 1 && fixed.length < SHORTEST_WITH_NAMES) for (const piece of pieces) addPhrase([piece]);
  else if (pieces.length === 1 && /^\w+([.-]\w+)*$/.test(fixed)) names.add(fixed);
  else if (fixed.includes(' ') && /[a-z]{2}/i.test(fixed)) phrases.set(pieces.join('\0'), pieces);
}

/** A template literal is cut at each `${}` that holds data. */
function addTemplate({ quasis, expressions }) {
  let pieces = [];
  for (const [index, { value }] of quasis.entries()) {
    pieces.push(value.cooked ?? '');
    const hole = expressions[index];
    if (hole && mayBeOurs(hole, pieces.at(-1))) continue;
    addPhrase(pieces);
    pieces = [];
  }
}

function mayBeOurs(hole, textBefore) {
  const called = hole.callee?.name ?? hole.property?.name;
  return PRINTS_OUR_NAME.has(called) || !(PRINTS_DATA.has(called) || /['"`]$/.test(textBefore));
}

function visit(node) {
  if (node === null || typeof node !== 'object' || node.type === 'ImportDeclaration') return;
  if (node.type === 'TemplateLiteral') addTemplate(node);
  else if (node.type === 'Literal' && typeof node.value === 'string') addPhrase([node.value]);
  else if (node.type === 'Property' && !node.computed && !node.shorthand && node.key.name)
    names.add(node.key.name);
  for (const child of Object.values(node)) visit(child);
}

for (const file of readdirSync(DIST, { recursive: true }).sort()) {
  if (file.endsWith('.js') && !ABOVE_THE_RENDER.test(file))
    visit(parseAst(readFileSync(new URL(file, DIST), 'utf8')));
}
writeFileSync(
  new URL('phrases.json', DIST),
  JSON.stringify({ phrases: [...phrases.values()], names: [...names] }),
);
