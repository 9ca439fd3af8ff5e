import { compareMinion, planOf } from '../../src/project/preview/diff/tasks.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { memorySite } from '../site.js';

/** The one entry of a diff that adds `sls`. */
export function added(sls, fields, site = memorySite()) {
  const { request, files, ...rest } = fields;
  const sides = { from: { files: { 'a.sls': '' } }, to: { files: { 'a.sls': sls, ...files } } };
  const plan = planOf(loadJson(JSON.stringify({ request: { sls: ['a'], ...request }, ...sides, ...rest })));
  return JSON.parse(compareMinion(plan.question, plan.minions[0], [site, site]).entry.json);
}
