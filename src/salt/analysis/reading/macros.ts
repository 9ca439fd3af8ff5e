/** Calls of macros, in the same file or an imported one. */
import { didYouMean, say } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { signatureOf } from '../../../jinja/compiler/macros.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import { noSuchKeyword, tooManyArguments } from '../../../jinja/runtime/macro.js';
import type { Call, Expr, Macro } from '../../../jinja/syntax/nodes.js';
import { type Finding, findingFrom } from '../check/findings.js';
import type { ReadFile } from './files.js';

export interface Definition {
  readonly read: ReadFile;
  readonly macro: Macro;
}

/** The file that `node` stands for, if it is the name of an `import ... as`. */
function moduleOf(read: ReadFile, node: Expr): ReadFile | undefined {
  const by = read.outline.scopes.soleBinding(node)?.by;
  return by?.kind === 'Import' && !by.via ? read.targetOf(by) : undefined;
}

/** The macro that `callee` surely is. */
export function macroOf(read: ReadFile, callee: Expr): Definition | undefined {
  if (callee.kind === 'Getattr') return exportedMacro(moduleOf(read, callee.node), callee.attr);
  const { by, imported = '' } = read.outline.scopes.soleBinding(callee) ?? {};
  if (by?.kind === 'FromImport') return exportedMacro(read.targetOf(by), imported);
  return by?.kind === 'Macro' ? { read, macro: by } : undefined;
}

function exportedMacro(read: ReadFile | undefined, name: string): Definition | undefined {
  const [first, second] = read?.outline.scopes.exports().get(name) ?? [];
  return read && first?.by.kind === 'Macro' && !second ? { read, macro: first.by } : undefined;
}

export function brokenMacroCalls(read: ReadFile): Finding[] {
  return read.outline.scopes.calls().flatMap((call) => {
    const definition = macroOf(read, call.node);
    return definition ? misfits(read, call, definition) : missingMacro(read, call.node);
  });
}

function misfits(read: ReadFile, call: Call, definition: Definition): Finding[] {
  if (definition.read.fault) return [];
  const signature = signatureOf(definition.macro);
  const names = signature.arguments;
  if (call.args.length > names.length && !signature.catchVarargs)
    return [{ ...findingFrom(tooManyArguments(signature)), place: read.place(siteOf(call)) }];
  const taken = [...names.slice(call.args.length), ...(signature.caller ? ['caller'] : [])];
  return call.kwargs
    .filter(({ key }) => !signature.catchKwargs && !taken.includes(key))
    .map(({ key, at }) => ({
      ...findingFrom(noSuchKeyword(signature, key)),
      place: read.place({ start: at, end: at + key.length }),
    }));
}

function missingMacro(read: ReadFile, callee: Expr): Finding[] {
  if (callee.kind !== 'Getattr') return [];
  const module = moduleOf(read, callee.node);
  if (!module?.loading || module.outline.isOpen) return [];
  const exports = module.outline.scopes.exports();
  if (exports.has(callee.attr)) return [];
  const near = nearMatches(callee.attr, exports.keys());
  const detail = say`${module.file.path} does not export '${callee.attr}'${didYouMean(near)}`;
  return [{ code: 'undefined', severity: 'error', detail, place: read.place(siteOf(callee)) }];
}
