import type { Place } from '../../base/fault.js';
import type { Value } from '../../semantics/values/object.js';

/** A place as replies give it. The pillar and the states may each have a file of the same path, so `root` says which. */
export function placeFields(place: Place | undefined): Record<string, Value | undefined> {
  return place ? { file: place.file, line: place.line, root: place.inPillar ? 'pillar' : 'states' } : {};
}

/** `placeFields`, and the span as far as it is known. */
export function spanFields(place: Place | undefined): Record<string, Value | undefined> {
  return {
    ...placeFields(place),
    column: place?.column,
    end_line: place?.endLine,
    end_column: place?.endColumn,
  };
}
