/**
 * Many files only print their host's name, as in `server_name {{ grains.fqdn }};`. The result of such a file is kept with a
 * placeholder for each name, and so serves every minion whose names are plain. Whoever asks for such a result must fill it.
 */
import { copyList } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { mentions } from '../data/texts.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';
import type { RenderContext } from './render-context.js';

/** No decoded text has two low surrogates in a row. */
const OPEN = '\udc00\udc00';
const PLACEHOLDER = /\udc00\udc00[\w.]+;/g;

/** YAML reads such a name as it reads any other. In lower case it is no part of a PGP message's header either. */
const PLAIN = /^[a-z][a-z\d_.-]{1,252}$/;
/** With the text around it, a part of one of these could make a scalar that is no string, or that stands for an unknown value. */
const KEYWORDS = 'null true false yes no on off computed';

/** Where a template's output has a name. */
export interface PrintedName {
  readonly placeholder: string;
  readonly start: number;
}

/** A template may change a name that has a placeholder already, and that name then gets no more. */
function isPlain(context: RenderContext, placeholder: string): boolean {
  const dict = placeholder.startsWith('grains', OPEN.length) ? context.grains : context.opts;
  const key = placeholder.slice(placeholder.indexOf('.') + 1, -1);
  // A subclass may do more on a read.
  const isQuiet = dict instanceof GrainsWithStandIns ? dict.isReal(key) : dict.constructor === Dict;
  const name = isQuiet ? dict.get(key) : undefined;
  if (typeof name !== 'string') return false;
  const names = context.journal.namesByPlaceholder;
  if (!names.has(placeholder) && PLAIN.test(name) && !KEYWORDS.includes(name)) names.set(placeholder, name);
  return names.get(placeholder) === name;
}

/** The placeholder for the name `holder[key]`, if that is a plain one of this minion. The file cache hears only that it is. */
export function placeholderFor(
  context: RenderContext,
  holder: Value | undefined,
  key: string,
): string | undefined {
  if (holder !== context.grains && holder !== context.opts) return undefined;
  const placeholder = `${OPEN}${holder === context.grains ? 'grains' : 'opts'}.${key};`;
  return context.learn(isPlain, placeholder) ? placeholder : undefined;
}

/** The name that `placeholder` stands for, if it is one. The file cache does not hear of it. */
export function nameBehind(context: RenderContext, placeholder: string): string | undefined {
  return context.journal.namesByPlaceholder.get(placeholder);
}

/** For a result that depends on that name after all. */
export function readName(context: RenderContext, placeholder: string): string {
  return context.learn(nameBehind, placeholder) ?? placeholder;
}

export function hasPlaceholder(value: Value): boolean {
  return mentions(value, OPEN);
}

export function textWithNames(context: RenderContext, text: string): string {
  return text.includes(OPEN)
    ? text.replace(PLACEHOLDER, (placeholder) => readName(context, placeholder))
    : text;
}

/** A copy with origins, in which each placeholder is filled. Data with placeholders has no container in two places. */
export function withNames<T extends Value>(context: RenderContext, value: T): T {
  const fill = (part: Value): Value => {
    if (typeof part === 'string') return textWithNames(context, part);
    if (part instanceof Dict) return part.copy(fill);
    return Array.isArray(part) ? copyList(part, fill) : part;
  };
  return fill(value) as T;
}
