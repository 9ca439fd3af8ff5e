import { Fault } from '../../base/fault.js';
import type { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { MinionRequest } from '../context/request.js';
import { withPillarFiles } from '../files/pillar-files.js';
import type { Site } from '../files/site.js';

/** The site as this request sees it, with its `pillar_files`. `opts` are the minion's. */
export function siteFor({ pillar, pillarFiles }: MinionRequest, opts: Dict, site: Site): Site {
  if (!pillarFiles) return site;
  if (pillar)
    throw new Fault('bad_request', '`pillar` is the whole pillar, so `pillar_files` would have no effect');
  return withPillarFiles(site, textOf(opts.get('pillarenv')) ?? 'base', pillarFiles);
}
