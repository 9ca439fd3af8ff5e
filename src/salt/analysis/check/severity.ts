import type { Place } from '../../../base/fault.js';
import { spannedText } from '../../../base/spans.js';
import type { Warning } from '../../context/journal.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Severity } from './findings.js';

/** A renderer's warning is an error where our render went on, and Salt's would fail. */
export function severityOf({ site }: RenderContext, { code, place }: Warning): Severity {
  if (code === 'unknown_function') return 'error';
  const failsInSalt = code === 'not_in_salt' && !site.opts.has('saltern_renders') && !isGuarded(place);
  return failsInSalt ? 'error' : 'warning';
}

/** Whether the template allows for the variable at `place` to be undefined. Salt then renders it, if to another text. */
function isGuarded(place: Place | undefined): boolean {
  const name = place && spannedText(place);
  if (!name || !/^\w+$/.test(name)) return false;
  return asksIfDefined(place.source ?? place.secretSource ?? '', name);
}

/** Whether `source` tests the variable `name` with `is defined` or `default`. */
export function asksIfDefined(source: string, name: string): boolean {
  return new RegExp(String.raw`\b${name}\s*(\|\s*d(efault)?\b|is\s+(not\s+)?(un)?defined)`).test(source);
}
