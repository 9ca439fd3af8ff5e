/** Reads JSON as the server wrote it. `JSON.parse` would move numeric keys to the front, and round numbers. */

/** A number that JavaScript would print differently, such as `1.0` or a very large integer. */
export class Numeral {
  constructor(readonly text: string) {}
}

const keyOrders = new WeakMap<object, string[]>();

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Numeral);
}

/** In the server's order, for a mapping that it sent. */
export function entriesOf(mapping: Record<string, unknown>): [string, unknown][] {
  return (keyOrders.get(mapping) ?? Object.keys(mapping)).map((key) => [key, mapping[key]]);
}

export function parseExact(json: string): unknown {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s"[\]{},:]+/g;
  const next = (): string => {
    const token = tokens.exec(json)?.[0];
    if (token === undefined) throw new SyntaxError('the reply ends too early');
    return token;
  };
  const value = (token: string): unknown => {
    if (token === '[') {
      const list: unknown[] = [];
      for (let item = next(); item !== ']'; item = next()) list.push(value(item));
      return list;
    }
    if (token === '{') {
      const mapping = Object.create(null);
      const keys: string[] = [];
      for (let quoted = next(); quoted !== '}'; quoted = next()) {
        const key = JSON.parse(quoted);
        keys.push(key);
        mapping[key] = value(next());
      }
      keyOrders.set(mapping, keys);
      return mapping;
    }
    if (!/^[-\dNI]/.test(token)) return JSON.parse(token);
    return /^-?\d+(\.\d+)?$/.test(token) && String(Number(token)) === token
      ? Number(token)
      : new Numeral(token);
  };
  return value(next());
}

/** A value on one line, as JSON. */
export function inline(value: unknown): string {
  if (value instanceof Numeral) return value.text;
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isMapping(value)) return JSON.stringify(value);
  return `{${entriesOf(value)
    .map(([key, item]) => `${inline(key)}: ${inline(item)}`)
    .join(', ')}}`;
}
