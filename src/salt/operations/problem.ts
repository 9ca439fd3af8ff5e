import { excerptOf } from '../../base/excerpt.js';
import type { Fault, FaultCode, Place } from '../../base/fault.js';
import { invisibleHint } from '../../base/invisible.js';
import { didYouMean, type Message, say } from '../../base/message.js';
import { linesOf } from '../../base/spans.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { fixOf } from '../analysis/check/fixes.js';
import type { Warning } from '../context/journal.js';
import { placeFields, spanFields } from '../context/places.js';
import type { Mask } from '../data/mask.js';

/**
 * The codes that say that the request could not be taken up, as opposed to a tree that does not render.
 * A problem spells out its status and title, also inside another reply, as in the `failures` of `/context`.
 */
const REFUSALS: Partial<Record<FaultCode, { status: number; title: string }>> = {
  bad_request: { status: 400, title: 'Bad Request' },
  unauthorized: { status: 401, title: 'Unauthorized' },
  forbidden: { status: 403, title: 'Forbidden' },
  not_found: { status: 404, title: 'Not Found' },
  too_large: { status: 413, title: 'Payload Too Large' },
  unsupported_media_type: { status: 415, title: 'Unsupported Media Type' },
  overloaded: { status: 503, title: 'Service Unavailable' },
};
const FAILED_RENDER = { status: 422, title: 'Unprocessable Entity' };

const LONGEST_DETAIL = 2000;
/** A runaway recursion would otherwise list hundreds of calls. */
const LONGEST_CHAIN = 20;

export function isRefusal(code: string): boolean {
  return Object.hasOwn(REFUSALS, code);
}

/** The body of an RFC 9457 problem reply. */
export function problemOf(fault: Fault, mask?: Mask): Dict {
  const errors = fault.errors.length > 0 ? fault.errors.map((error) => describe(error, mask)) : undefined;
  return Dict.of(REFUSALS[fault.code] ?? FAILED_RENDER)
    .update(describe(fault, mask))
    .update(Dict.of({ errors, ...fault.members }));
}

function describe({ code, detail, place, chain, suggestions }: Fault, mask: Mask | undefined): Dict {
  const message = say`${detail}${didYouMean(suggestions)}`;
  return Dict.of({
    code,
    ...messageFields(mask?.message(code, message, place) ?? message, place, true),
    ...spanFields(place),
    excerpt: place && (!mask || mask.allowsExcerpt(place)) ? excerptOf(place) : undefined,
    chain: place && chain.slice(0, LONGEST_CHAIN).map((step) => Dict.of(placeFields(step))),
  });
}

/** A warning, or with a `severity` a finding of `/check`. */
export function findingOf(finding: Warning, mask: Mask): Dict {
  const { code, severity, detail, place } = finding;
  const message = mask.message(code, detail, place);
  return Dict.of({
    code,
    severity,
    ...messageFields(message, place, severity === 'error'),
    ...spanFields(place),
    fix: severity && fixFields(finding, message),
  });
}

/** A fix spells out its suggestion, so there is none where masking has taken that from the `shown` message. */
function fixFields(finding: Warning, shown: Message): Dict | undefined {
  const fix = fixOf(finding);
  if (!fix || !shown.suggestions.includes(fix.suggestion)) return undefined;
  const { line, column, end_line, end_column } = spanFields(finding.place);
  return Dict.of({ line, column, end_line, end_column, replacement: fix.replacement, sure: fix.isSure });
}

/** Here a message becomes text. `withHint` points out a character that the reader cannot see, in it or in its line. */
function messageFields(
  message: Message,
  place: Place | undefined,
  withHint: boolean,
): Record<string, Value | undefined> {
  const text = clipped(message.toString());
  const lines = withHint && place?.source !== undefined ? linesOf(place.source) : undefined;
  const detail = withHint ? `${text}${invisibleHint(text, lines, place?.line)}` : text;
  const { facts, suggestions, byKey } = message;
  const gist = clipped(message.gist);
  return {
    detail,
    detail_by_key: byKey && `${clipped(byKey)}${detail.slice(text.length)}`,
    gist: gist === detail ? undefined : gist,
    suggestions: suggestions.length > 0 ? suggestions : undefined,
    ...facts,
  };
}

function clipped(detail: string): string {
  return detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}...` : detail;
}
