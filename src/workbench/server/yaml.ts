/** Writes requests as YAML, so that the server reads what a user typed by Salt's rules, and the page never does. */
import { entriesOf, isMapping, Numeral } from './exact.js';

/** A user's YAML, which goes into a request as it was typed. */
export class Typed {
  constructor(readonly text: string) {}
}

const PLAIN = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_/](?:[\w./@+ -]|:(?=[\w/]))*(?<! )$/i;
/** JSON leaves these bare, and YAML refuses or folds them. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** These may stand only at the top level, which a text that is pasted into a request no longer is. */
const DOCUMENT_MARKS = /^(?:---|\.\.\.)(?: +|$)|^%YAML .*/gm;
const NOT_FINITE: Record<string, string> = { NaN: '.nan', Infinity: '.inf', '-Infinity': '-.inf' };

/** The YAML of a scalar, or of an empty list or mapping. Nothing for any other value. */
export function scalarOf(value: unknown): string | undefined {
  if (value instanceof Numeral) return value.text;
  if (Array.isArray(value)) return value.length === 0 ? '[]' : undefined;
  if (isMapping(value)) return Object.values(value).every((item) => item === undefined) ? '{}' : undefined;
  if (typeof value !== 'string' || PLAIN.test(value)) return String(value);
  return JSON.stringify(value).replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function toYaml(value: unknown): string {
  if (value instanceof Typed)
    return value.text
      .replace(/^\ufeff/, '')
      .replace(DOCUMENT_MARKS, '')
      .replace(/\n$/, '');
  // Without a dot, Salt would read `1e+20` as a string.
  if (value instanceof Numeral) return NOT_FINITE[value.text] ?? value.text.replace(/^(-?\d+)e/, '$1.0e');
  const scalar = scalarOf(value);
  if (scalar !== undefined) return scalar;
  if (Array.isArray(value)) return value.map((item) => `- ${indented(item)}`).join('\n');
  return entriesOf(value as Record<string, unknown>)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${scalarOf(key)}:${scalarOf(item) === undefined ? '\n  ' : ' '}${indented(item)}`)
    .join('\n');
}

function indented(value: unknown): string {
  return toYaml(value).replaceAll('\n', '\n  ');
}

/** Whether YAML text holds more than comments. */
export function saysAnything(text: string): boolean {
  return /^[ \t]*[^#\s]/m.test(text.replace(DOCUMENT_MARKS, ''));
}
