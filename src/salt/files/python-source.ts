/** What Salt's loader would find in a Python file, read from its text without running it. */

export interface PythonFile {
  /** The names that it may load under. */
  readonly names: readonly string[];
  /** Each public function, with its signatures as tables/ spells them. None where only running it would tell. */
  readonly functions: ReadonlyMap<string, readonly string[]>;
  /** It may make functions that its text does not name. */
  readonly open: boolean;
  /** Every text in quotes, among which are the keys that it reads from `**kwargs`. */
  readonly strings: readonly string[];
}

/** A statement on one line, with each string replaced by its index in quotes. */
interface Statement {
  readonly code: string;
  /** The outermost function or class around it. */
  readonly within: string | undefined;
}

/** A comment, a string's opening quotes, a bracket, or the end of a line. */
const TOKEN = /#[^\n]*|"""|'''|["'()[\]{}\n]|\\\n/g;
const MAKES_FUNCTIONS = /\bglobals\(\)(\[[^\]]+\] ?=[^=]|\.update)|\bsetattr\(|^from \.\S* import \*/;
const COPIES_FUNCTION = /^(lambda\b|[\w.]*\b(alias_function|namespaced_function|partial) ?\()/;

/** `stem` is the file's name without `.py`, or the folder of a package. */
export function readPython(stem: string, text: string): PythonFile {
  const strings: string[] = [];
  const statements = inScopes(logicalLines(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'), strings));
  const stringsIn = (code: string): string[] => [...code.matchAll(/"(\d+)"/g)].map(([, i]) => strings[+i]);
  const assigned = (name: string): string[] | undefined => {
    const found = statements.filter(({ code }) => new RegExp(`^${name} ?(:[^=]*|\\+)?=[^=]`).test(code));
    return found.length > 0 ? found.flatMap(({ code }) => stringsIn(code)) : undefined;
  };
  const constant = (name: string): string[] | undefined => {
    const pattern = new RegExp(`^${name} ?(:[^=]*)?= ?[a-z]?"\\d+"$`);
    const found = statements.filter(({ code }) => pattern.test(code));
    return found.length > 0 ? found.flatMap(({ code }) => stringsIn(code)) : undefined;
  };
  const defined = definedFunctions(statements);
  const listed = assigned('__load__') ?? assigned('__all__');
  const aliases = assigned('__func_alias__') ?? [];
  const functions = new Map<string, readonly string[]>();
  for (const [name, signatures] of defined) {
    if (name.startsWith('_') || (listed?.length && !listed.includes(name))) continue;
    const at = aliases.findIndex((key, index) => index % 2 === 0 && key === name);
    functions.set(at < 0 ? name : aliases[at + 1], signatures);
  }
  // As in `_process_virtual`, `__virtualname__` counts only where there is a `__virtual__`.
  const returned = statements.flatMap(({ code, within }) =>
    within === '__virtual__' && /\breturn\b/.test(code) ? namesReturned(code, stem, strings, constant) : [],
  );
  const names = defined.has('__virtual__') ? (constant('__virtualname__') ?? returned) : [stem];
  return {
    names: [...new Set([...names, ...(assigned('__virtual_aliases__') ?? [])])],
    functions,
    open: statements.some(
      ({ code, within }) => (within ?? '__virtual__') === '__virtual__' && MAKES_FUNCTIONS.test(code),
    ),
    strings,
  };
}

/** The names that one `return` of `__virtual__` may give. Any true value that is no text keeps the file's name. */
function namesReturned(
  code: string,
  stem: string,
  strings: readonly string[],
  constant: (name: string) => string[] | undefined,
): string[] {
  const result = code.replace(/^.*?\breturn\b ?/, '');
  return result.split(' else ').flatMap((branch) => {
    const value = branch.split(' if ')[0].replace(/^.* and |^\( ?/, '');
    if (/^(False\b|None\b|$)/.test(value)) return [];
    const [, index] = /^[a-z]?"(\d+)" ?(,|\)|or\b|$)/.exec(value) ?? [];
    if (index !== undefined) return [strings[+index]];
    return (/^\w+$/.test(value) && constant(value)) || [stem];
  });
}

function logicalLines(text: string, strings: string[]): string[] {
  const lines = [''];
  let depth = 0;
  let at = 0;
  for (;;) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    let code = text.slice(at, match?.index);
    const token = match?.[0] ?? '';
    at = (match?.index ?? text.length) + token.length;
    if (/^["']/.test(token)) {
      const start = at;
      while (at < text.length && !text.startsWith(token, at)) at += text[at] === '\\' ? 2 : 1;
      code += `"${strings.push(text.slice(start, at)) - 1}"`;
      at += token.length;
    } else if (/^[()[\]{}]/.test(token)) {
      depth += '([{'.includes(token) ? 1 : -1;
      code += token;
    } else code += ' ';
    lines[lines.length - 1] += code;
    if (!match) return lines;
    if (token === '\n' && depth <= 0) lines.push('');
  }
}

function inScopes(lines: readonly string[]): Statement[] {
  const statements: Statement[] = [];
  let scope: { name: string; indent: number } | undefined;
  for (const line of lines) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    const code = line.trim().replace(/\s+/g, ' ');
    if (scope && indent <= scope.indent) scope = undefined;
    statements.push({ code, within: scope?.name });
    const name = /^(?:async def|def|class) ([^ (:]+)/.exec(code)?.[1];
    if (name === undefined || scope) continue;
    scope = { name, indent };
    // A body may stand on the line of its `def`.
    const body = /\) ?: ?(return\b.*)$/.exec(code)?.[1];
    if (body) statements.push({ code: body, within: name });
  }
  return statements;
}

/** The functions at the top of the file, also under an `if` or a `try`, and the other names that they are given. */
function definedFunctions(statements: readonly Statement[]): Map<string, readonly string[]> {
  const functions = new Map<string, readonly string[]>();
  const factories = new Set(
    statements.filter(({ code }) => /^def |^return lambda\b/.test(code)).map(({ within }) => within),
  );
  let decorated = false;
  for (const { code } of statements.filter(({ within }) => within === undefined)) {
    const [, name, rest] = /^(?:async )?def ([^ (]+) ?\((.*)/.exec(code) ?? [];
    const [, chain, value] = /^((?:\w+ ?= ?)+)(.+)/.exec(code) ?? [];
    const imported = /^from \.\S* import (.+)/.exec(code)?.[1];
    if (name) {
      const earlier = functions.get(name);
      // A decorator may change the arguments.
      functions.set(name, decorated || earlier?.length === 0 ? [] : [...(earlier ?? []), signatureOf(rest)]);
    } else if (chain) {
      const isMade = COPIES_FUNCTION.test(value) || factories.has(value.split('(')[0]);
      const signatures = functions.get(value) ?? (isMade ? [] : undefined);
      if (signatures) for (const target of chain.match(/\w+/g) ?? []) functions.set(target, signatures);
    } else for (const [last] of imported?.matchAll(/\w+(?= ?(,|\)|$))/g) ?? []) functions.set(last, []);
    decorated = code.startsWith('@');
  }
  return functions;
}

/** `rest` starts after the opening bracket of a `def`. */
function signatureOf(rest: string): string {
  let flat = '';
  let depth = 0;
  for (const character of rest) {
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && --depth < 0) break;
    else if (depth === 0) flat += character;
  }
  const parameters = flat.replace(/\blambda\b[^:]*:/g, '').split(',');
  return parameters
    .flatMap((parameter) => {
      const [, stars, name] = /^ ?(\**) ?([^ :=/]*)/.exec(parameter) ?? [];
      if (stars === '**') return ['**'];
      return stars || !name ? [] : [parameter.includes('=') ? `${name}=...` : name];
    })
    .join(',');
}
