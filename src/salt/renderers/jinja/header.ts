/** The line `#jinja2: {"trim_blocks": true}`, by which a template sets its own options. */

import { Fault } from '../../../base/fault.js';
import type { Span } from '../../../jinja/runtime/template.js';
import { normalizeNewlines } from '../../../jinja/syntax/parse.js';
import { loadJson } from '../../../semantics/json/index.js';
import { Dict } from '../../../semantics/values/dict.js';

/** The first line, or the one after a renderer's shebang. */
const HEADER = /^(#!(?!\/)[^\n]*\n)?#jinja2:([^\n]*)\n?/;

export interface Header {
  readonly options: Dict;
  /** Salt takes the line out before it compiles the template. */
  readonly span: Span;
}

/** As `parse_jinja_file_opts`. A line that holds no JSON object is ordinary text. */
export function headerOf(text: string): Header | undefined {
  const match = /^#(!|jinja2:)/.test(text) && HEADER.exec(normalizeNewlines(text));
  if (!match) return undefined;
  const [whole, shebang = '', json] = match;
  try {
    const options = loadJson(json);
    return options instanceof Dict ? { options, span: [shebang.length, whole.length] } : undefined;
  } catch (error) {
    if (error instanceof Fault && error.code !== 'limit') return undefined;
    throw error;
  }
}
