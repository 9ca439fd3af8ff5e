import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { splitAt } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { type Faults, placeOf, valuePlaceOf } from '../files/faults.js';
import type { SlsName } from '../files/sls.js';
import { listAt } from './high.js';

/** Turns one file's data into high data, in place. What is malformed is reported and left out. */
export function normalize(data: Dict, name: SlsName, faults: Faults): void {
  data.each((body, id) => {
    // In the order of the text, so that the faults are the same whether a file comes whole or in passages.
    if (id === 'extend') return moveExtend(data, name, faults);
    if (id === 'exclude') return moveExclude(data, name, faults);
    if (id === '__extend__' || id === '__exclude__') {
      if (Array.isArray(body)) return;
    } else if (typeof id !== 'string') {
      const detail = say`ID '${str(id)}' in SLS '${name.sls}' is a ${term(typeName(id))}, not a string: quote it`;
      faults.report(detail, placeOf(data, id));
    } else if (body instanceof Dict) {
      splitFunctions(body, id, name, faults);
      stamp(body, name);
      return;
    } else if (typeof body === 'string' && body.includes('.')) {
      const [state, fun] = body.split('.');
      const short = stamp(new Dict(), name);
      short.set(state, [fun]);
      const place = valuePlaceOf(data, id);
      if (place) short.setOrigin(state, { source: 'file', place });
      data.adopt(data, id, short);
      return;
    }
    if (typeof id === 'string')
      faults.report(say`ID '${id}' in SLS '${name.sls}' is not a mapping`, placeOf(data, id));
    data.delete(id);
  });
}

function stamp(body: Dict, { sls, saltenv }: SlsName): Dict {
  if (!body.has('__sls__')) body.set('__sls__', sls);
  if (!body.has('__env__')) body.set('__env__', saltenv);
  return body;
}

/** `file.managed: [...]` becomes `file: [..., 'managed']`. In an `extend` the last of a module wins. */
function splitFunctions(body: Dict, id: Value, name: SlsName, faults: Faults, extending = false): void {
  const modules: string[] = [];
  for (const key of body.keys()) {
    const args = body.get(key);
    if (typeof key !== 'string') {
      faults.report(
        say`ID '${str(id)}' in SLS '${name.sls}' has a key that is not a string`,
        placeOf(body, key),
      );
      body.delete(key);
    } else if (Array.isArray(args) && !key.startsWith('_')) {
      const [state, fun] = splitAt(key, '.');
      if (fun !== undefined) {
        if (modules.includes(state) && !extending) {
          const detail = say`ID '${str(id)}' in SLS '${name.sls}' has more than one '${state}' state`;
          faults.report(detail, placeOf(body, key));
        } else {
          body.adopt(body, state, args, key);
          args.push(fun);
        }
        body.delete(key);
      }
      modules.push(state);
    }
  }
}

function moveExtend(data: Dict, name: SlsName, faults: Faults): void {
  const extensions = data.get('extend');
  if (extensions === undefined) return;
  const place = placeOf(data, 'extend');
  data.delete('extend');
  if (!(extensions instanceof Dict)) {
    faults.report(say`the extend of SLS '${name.sls}' is not a mapping`, place);
    return;
  }
  extensions.each((body, id) => {
    if (body instanceof Dict) splitFunctions(stamp(body, name), id, name, faults, true);
    else {
      faults.report(
        say`the extension of '${str(id)}' in SLS '${name.sls}' is not a mapping`,
        placeOf(extensions, id),
      );
      extensions.delete(id);
    }
  });
  listAt(data, '__extend__').push(extensions);
}

function moveExclude(data: Dict, name: SlsName, faults: Faults): void {
  const excluded = data.get('exclude');
  if (excluded === undefined) return;
  if (Array.isArray(excluded)) data.set('__exclude__', listAt(data, '__exclude__').concat(excluded));
  else faults.report(say`the exclude of SLS '${name.sls}' is not a list`, placeOf(data, 'exclude'));
  data.delete('exclude');
}
