/** Holds a Windows package's definition to `win_pkg._repo_process_pkg_sls`, which drops a file with any of these faults. */
import { didYouMean, type Message, say, term } from '../../../base/message.js';
import { isOneSlip } from '../../../base/near.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { placeOf } from '../../files/faults.js';
import type { Finding } from '../check/findings.js';
import { makeOf } from '../forced/own-text.js';
import { type Declaration, isUnseen } from './declarations.js';

const NAME = 'full_name';

export function checkPackage(_context: RenderContext, { id, body }: Declaration): Finding[] {
  if (!(body instanceof Dict)) return [];
  const error = (detail: Message, place: Finding['place']): Finding[] => [
    { code: 'bad_package', severity: 'error', detail: say`the package '${str(id)}': ${detail}`, place },
  ];
  return body.entries().flatMap(([version, fields]) => {
    const place = placeOf(body, version);
    if (typeof version !== 'string')
      return error(say`the version ${str(version)} is no string: quote it`, place);
    if (isUnseen(fields) && !(fields instanceof Dict)) return [];
    const isWhole = makeOf(place) !== 'branched';
    if (!(fields instanceof Dict)) return isWhole ? error(say`a version must hold a mapping`, place) : [];
    if (fields.has(NAME)) return [];
    const slip = fields.keys().find((key) => isOneSlip(str(key), NAME));
    if (slip !== undefined)
      return error(say`Salt does not know '${str(slip)}'${didYouMean([term(NAME)])}`, placeOf(fields, slip));
    return isWhole ? error(say`a version needs a ${term(NAME)}`, place) : [];
  });
}
