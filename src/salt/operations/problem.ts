import { excerptOf } from '../../base/excerpt.js';
import type { Fault, FaultCode, Place } from '../../base/fault.js';
import { invisibleHint } from '../../base/invisible.js';
import { didYouMean } from '../../base/near.js';
import { linesOf } from '../../base/spans.js';
import { Dict } from '../../semantics/values/dict.js';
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

function describe({ code, detail, message, place, chain, suggestions }: Fault, mask: Mask | undefined): Dict {
  const near = suggestions.filter(
    (name) => code === 'template_not_found' || !mask || mask.allowsSuggestion(name, place),
  );
  return Dict.of({
    code,
    detail: withHint(clipped(mask?.message(code, detail, place) ?? message), place, didYouMean(near)),
    ...spanFields(place),
    excerpt: place && (!mask || mask.allowsExcerpt(place)) ? excerptOf(place) : undefined,
    chain: place && chain.slice(0, LONGEST_CHAIN).map((step) => Dict.of(placeFields(step))),
    suggestions: near.length > 0 ? near : undefined,
  });
}

/** A warning, or with a `severity` a finding of `/check`. */
export function findingOf({ code, severity, detail, place }: Warning, mask: Mask): Dict {
  const shown = clipped(mask.message(code, detail, place));
  return Dict.of({
    code,
    severity,
    detail: severity === 'error' ? withHint(shown, place) : shown,
    ...spanFields(place),
  });
}

/** Points out a character that the reader cannot see, in the message or in the line that it is about. */
function withHint(message: string, place: Place | undefined, suggestion = ''): string {
  const detail = message + suggestion;
  const lines = place?.source === undefined ? undefined : linesOf(place.source);
  return detail + invisibleHint(detail, lines, place?.line);
}

function clipped(detail: string): string {
  return detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}...` : detail;
}
