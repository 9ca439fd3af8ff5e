/** Lets a tree compile although unknown values stand where Salt needs a structure. */

import { say } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, type Unseen } from '../../semantics/values/types.js';
import type { Journal } from '../context/journal.js';
import { UnknownBranches } from '../context/loading/branches.js';
import type { RenderContext } from '../context/render-context.js';
import { placeOf, valuePlaceOf } from '../files/faults.js';
import { REQUISITE_KEYWORDS } from './high.js';

/** In one file's data, a computed body or argument list is empty, and a computed list has one computed item. */
export function shapeComputed(context: RenderContext, data: Dict): void {
  const omitted = (dict: Dict, key: Value): void =>
    context.warn('unknown_branch', say`this is computed, and was taken as empty`, placeOf(dict, key));
  data.each((body, id) => {
    if (body === Unknown.text) {
      if (id === 'include') data.adopt(data, id, [body]);
      else {
        omitted(data, id);
        data.delete(id);
      }
    } else if (id === 'extend' && body instanceof Dict) shapeComputed(context, body);
    else if (body instanceof Dict) {
      body.each((args, state) => {
        if (Array.isArray(args)) args.forEach(wrapLists);
        else if (args === Unknown.text) {
          omitted(body, state);
          body.adopt(body, state, []);
        }
      });
    }
  });
}

function wrapLists(arg: Value): void {
  if (!(arg instanceof Dict)) return;
  arg.each((value, key) => {
    const takesList = key === 'names' || REQUISITE_KEYWORDS.has(String(key).replace(/_in$/, ''));
    if (takesList && value === Unknown.text) arg.adopt(arg, key, [value]);
  });
}

/**
 * Set if a branch on an unknown value may give the state's template more variables: it holds a whole `context` or
 * `defaults`, or adds to a dict before one of them is printed.
 */
export function unseenVariables(journal: Journal, chunk: Dict): Unseen | undefined {
  const branches = new UnknownBranches(journal);
  const isLeftOut = /- +(context|defaults):/.test(branches.textUnder(placeOf(chunk, 'state')) ?? '');
  const isAddedTo = ['context', 'defaults']
    .map((key) => valuePlaceOf(chunk, key))
    .some((place) => !place?.literal && /\.(update|setdefault)\(/.test(branches.textBefore(place)));
  return isLeftOut || isAddedTo ? branches.unseen : undefined;
}
