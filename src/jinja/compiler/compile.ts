/**
 * Templates are compiled to JavaScript that calls `RUNTIME` for every operation, so that values keep
 * Python's meaning. The source is made of our own fragments and numbers alone: names, strings and
 * text are passed in as constants.
 */
import { say } from '../../base/message.js';
import { RUNTIME } from '../runtime/operations.js';
import type { Dialect, Program, RenderFunction } from '../runtime/template.js';
import { syntaxError } from '../syntax/literals.js';
import type { Block, Body, LexerOptions, Template } from '../syntax/nodes.js';
import { parse } from '../syntax/parse.js';
import { firstFolderOnly } from './first-folder.js';
import { printedVariables } from './host-names.js';
import { compileBody } from './statements.js';
import { type Finder, finderOf, readsUndeclared } from './walk.js';
import { type Scope, Writer } from './writer.js';

const SELF = { self: 'new TemplateReference(c)' };

/**
 * A traced program records where each piece of output and data came from, and is slower. It may also be watched.
 * Fails with a `syntax` Fault whose `offset` counts in the source with `\n` for every line ending.
 */
export function compile(
  text: string,
  options: LexerOptions,
  dialect: Dialect,
  traced: boolean,
  isWatched = false,
): Program {
  return compileTree(parse(text, options, dialect.tags), dialect, traced, isWatched);
}

/** `compile` for a text that is parsed already. It leaves the tree as it is. */
export function compileTree(
  { body, source }: Template,
  dialect: Dialect,
  traced: boolean,
  isWatched = false,
): Program {
  const constant = constantText(body);
  const writer = new Writer(dialect, traced, source, isWatched);
  const { sites } = writer;
  if (constant !== undefined && !traced)
    return {
      root: () => constant,
      blocks: new Map(),
      sites,
      arms: [],
      names: [],
      firstFolderOnly: new Set(),
      constant,
    };

  const find = finderOf(body);
  writer.printedVariables = printedVariables(dialect, body, find);
  const blocks = find('Block');
  const repeated = blocks.find((block, i) => blocks.findIndex(({ name }) => name === block.name) < i);
  if (repeated) throw syntaxError(say`block '${repeated.name}' is defined twice`, repeated.at);
  const functions = [compileRoot(writer, body, find), ...blocks.map((block) => compileBlock(writer, block))];
  const [root, ...rendering] = link(writer, functions);
  const names = [...new Set(find('Store').map(({ name }) => name))];
  return {
    root,
    blocks: new Map(blocks.map(({ name }, i) => [name, rendering[i]])),
    sites,
    arms: writer.arms.all,
    names,
    firstFolderOnly: firstFolderOnly(find),
    constant,
  };
}

function constantText(body: Body): string | undefined {
  let text = '';
  for (const node of body) {
    if (node.kind !== 'Output') return undefined;
    for (const child of node.nodes) {
      if (child.kind !== 'TemplateData') return undefined;
      text += child.data;
    }
  }
  return text;
}

function compileRoot(writer: Writer, body: Body, find: Finder): string {
  const extension = find('Extends')[0];
  return compileFunction(
    writer,
    body,
    { toplevel: true, mutedByExtends: extension !== undefined },
    // Few files name it, and the others are spared a walk.
    find('Name').some(({ name }) => name === 'self') ? SELF : {},
    (buffer) =>
      extension
        ? `if(parent){f.at=${writer.site(extension)};${writer.write(buffer, extension, 'asText', 'parent.render(c)')}}`
        : '',
  );
}

function compileBlock(writer: Writer, block: Block): string {
  return compileFunction(
    writer,
    block.body,
    {},
    { super: `c.parentBlock(${writer.constant(block.name)},t)`, ...SELF },
  );
}

/** `special` has the names that exist only where the body reads them, with the code for their values. */
function compileFunction(
  writer: Writer,
  body: Body,
  kind: Partial<Scope>,
  special: Record<string, string>,
  ending?: (buffer: string) => string,
): string {
  const code = writer.framedBody((buffer) => {
    const symbols = writer.symbols();
    const plain = { toplevel: false, soft: false, mutedByExtends: false, inLoop: false, autoescape: false };
    const scope = { ...plain, ...kind, symbols, buffer, stream: buffer };
    const given = Object.entries(special)
      .filter(([name]) => readsUndeclared(body, name))
      .map(([name, value]) => `${symbols.declare(name).id}=${value};`);
    symbols.analyze(body);
    const start = `${given.join('')}${writer.enter(scope)}`;
    return `${start}${writer.arms.inside(0, () => compileBody(writer, scope, body))}${ending?.(buffer) ?? ''}`;
  });
  // The brackets tell V8 that it will run, so that it is not parsed twice.
  return `(function(c,t){var e=c.environment,T=e.tracer,parent;${code}})`;
}

const RUNTIME_NAMES = Object.keys(RUNTIME).join();
const RUNTIME_PARTS = Object.values(RUNTIME);

function link(writer: Writer, functions: string[]): RenderFunction[] {
  const constants = writer.constants.map((_, i) => `var k${i}=k[${i}];`).join('');
  const source = `'use strict';${constants}return [${functions.join()}];`;
  return new Function('k', RUNTIME_NAMES, source)(writer.constants, ...RUNTIME_PARTS);
}
