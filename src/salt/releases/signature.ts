/** The parameters of a Python function, from tables/ or from the text of a tree's module. */

export interface Signature {
  /** Those that can be given by name, in their order. */
  readonly names: readonly string[];
  readonly required: readonly string[];
  /** How many of `names` can be given by position too. */
  readonly positional: number;
  /** The name of its `*args`, if it has one. */
  readonly varargs?: string;
  /** The name of its `**kwargs`, if it has one. The tables of states leave it empty. */
  readonly kwargs?: string;
}

/** `text` is such as `path,mode=,replace=True,*args,**kwargs`. */
export function parseSignature(text: string): Signature {
  const parts: readonly string[] = text.match(/(?:'[^']*'|"[^"]*"|[^,])+/g) ?? [];
  const named = parts.filter((part) => !part.startsWith('*'));
  const firstStar = parts.findIndex((part) => part.startsWith('*'));
  return {
    names: named.map((part) => part.split('=', 1)[0]),
    required: named.filter((part) => !part.includes('=')),
    positional: firstStar < 0 ? parts.length : firstStar,
    varargs: parts.find((part) => /^\*\w/.test(part))?.slice(1),
    kwargs: parts.find((part) => part.startsWith('**'))?.slice(2),
  };
}

/** The first parameter with a default that `count` arguments by position fill. */
export function reachedDefault(
  { names, required, positional }: Signature,
  count: number,
): string | undefined {
  return names.slice(0, Math.min(count, positional)).find((name) => !required.includes(name));
}
