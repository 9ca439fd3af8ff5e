/** The states that a template's text seems to declare, for a file that we could not render in full. */

/** An ID with all that stands under it. Each expression is a `*`. */
export interface Declared {
  /** Globs for its ID and names. */
  readonly names: string[];
  /** Globs for its state modules. None if a macro or an include writes them. */
  readonly modules: string[];
}

/** A line with a `name` or `names`, an ID before its block, or an ID before its function, as in `vim: pkg.installed`. */
const DECLARATION = /^ *- names?: (.+)|^ *([^ #{-].*):$|^([^ #{-].*): +\w+\.\w+$/;
/** `pkg.installed`, `pkg.installed:` or `pkg:`, alone or after an ID. */
const MODULE = /(?:^ +|^[^ #{-].*: +)([\w*]+)(?:\.[\w*.]+(?::|$)|:$)/;

export function declaredIn(lines: readonly string[]): Declared[] {
  const all: Declared[] = [{ names: [], modules: [] }];
  let [idIndent, namesIndent] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (const line of lines.map(starred)) {
    const indent = line.length - line.trimStart().length;
    const item = /^ *- (.+?):?$/.exec(line)?.[1];
    const isListed = item !== undefined && indent > namesIndent;
    if (item !== undefined && !isListed) namesIndent = item === 'names' ? indent : Number.POSITIVE_INFINITY;
    const name = DECLARATION.exec(line)?.slice(1).find(Boolean) ?? (isListed ? item : undefined);
    if (name !== undefined && item === undefined && indent <= idIndent) {
      idIndent = indent;
      // IDs with no state between them may be the arms of one `if`.
      if (all[all.length - 1].modules.length > 0) all.push({ names: [], modules: [] });
    }
    const { names, modules } = all[all.length - 1];
    if (name !== undefined) names.push(name.trim().replace(/^['"]|['"]$/g, ''));
    // An expression right under the ID may write any module. Further down, it writes an argument.
    const module = /^ +\*$/.test(line) ? '*' : MODULE.exec(line.replace(/\{%.*?%\}/g, ' '))?.[1];
    if (module !== undefined && (module !== '*' || modules.length === 0 || line.includes('.')))
      modules.push(module);
  }
  return all;
}

function starred(line: string): string {
  return line
    .split(' #')[0]
    .split('{{')
    .map((part, index) => (index > 0 ? `*${part.slice(part.indexOf('}}') + 2)}` : part))
    .join('')
    .trimEnd();
}
