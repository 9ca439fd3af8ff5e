/** What each file is for, as the server reads it from the whole tree. */
import { computed } from '@preact/signals';
import type { FileRole } from '../../client/index.js';
import { query } from '../server/query.js';
import { editedFiles, editOf, SCRATCH } from './edits.js';
import { saltenv, stateFiles } from './site.js';
import { partsOf } from './view.js';

/** How the page shows a file. A `plain` one is not rendered. */
export type Kind = 'sls' | 'top' | 'map' | 'template' | 'pillar' | 'plain';

/** An edit seldom changes a role, and the server reads the whole tree for it. */
const PAUSE = 700;

const roles = query({
  route: 'project/roles',
  request() {
    const scratch = editOf(SCRATCH);
    const files = { ...editedFiles('states'), ...(scratch && { [partsOf(SCRATCH).path]: scratch.text }) };
    const seen = stateFiles.value.reply?.revision;
    return seen ? { saltenv: saltenv.value, files, seen } : undefined;
  },
  async send(client, { seen: _, ...request }, options) {
    const { data, top } = await client.projectRoles(request, options);
    return { top, byPath: new Map(data.map((one) => [one.file, one])) };
  },
  subject: () => saltenv.value,
  pause: PAUSE,
}).result;

const known = computed(() => roles.value.reply);

export const areRolesKnown = computed(() => Boolean(known.value ?? roles.value.problem));

export function whenRolesAreKnown(): Promise<void> {
  return new Promise((resolve) => {
    const stop = areRolesKnown.subscribe((isKnown) => isKnown && queueMicrotask(() => resolve(stop())));
  });
}

/** A scratch template, or a file that the server has not heard of yet, goes by its name. */
export function roleOf(document: string): FileRole {
  const { root, path: file } = partsOf(document);
  if (root === 'pillar') return { file, role: 'pillar' };
  const found = known.value?.byPath.get(file);
  if (found) return found;
  if (!file.endsWith('.sls'))
    return { file, role: 'data', engine: file.endsWith('.jinja') ? 'jinja' : undefined };
  const stem = file.replace(/(\/init)?\.sls$/, '');
  // Salt takes `a.sls` before `a/init.sls`.
  const isShadowed = stateFiles.value.reply?.data.includes(`${stem}.sls`) || editOf(`states:${stem}.sls`);
  const name = isShadowed ? file.replace(/\.sls$/, '') : stem;
  const sls = name.includes('.') ? undefined : name.replaceAll('/', '.');
  return { file, role: file === 'top.sls' ? 'top' : 'state', sls, engine: 'jinja' };
}

export function kindOf(document: string): Kind {
  const { file, role, sls, engine } = roleOf(document);
  switch (role) {
    case 'pillar':
    case 'template':
      return role;
    case 'import':
      return 'map';
    case 'top':
      return file === (known.value?.top ?? 'top.sls') ? 'top' : 'template';
    case 'data':
      if (document.startsWith('local:')) return 'template';
      if (/(^|\/)map\.jinja$/.test(file)) return 'map';
      return engine ? 'template' : 'plain';
    default:
      return sls === undefined ? 'plain' : 'sls';
  }
}

export const slsNames = computed(() =>
  [...(known.value?.byPath.values() ?? [])].flatMap(({ role, sls }) => (role === 'top' ? [] : (sls ?? []))),
);
