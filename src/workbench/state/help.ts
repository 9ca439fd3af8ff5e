/** What the language server's routes are told: the open file, seen just as the result beside it is. */
import { computed } from '@preact/signals';
import type { ProjectFixesRequest } from '../../client/index.js';
import { toYaml } from '../server/yaml.js';
import { isSetting, kind, mounted, opened, target } from './documents.js';
import { editedFiles, editOf, SCRATCHES } from './edits.js';
import { ignoresMountedPillar, minion, requestWith, scope, setting, targetFields } from './request.js';
import { roleOf } from './roles.js';
import { partsOf, view } from './view.js';

/** Whether the open document is in Jinja or YAML, and is used at all. */
export const hasHelp = computed(() => {
  if (isSetting(opened.value)) return false;
  const { role, sls, engine } = roleOf(opened.value);
  if (role === 'pillar') return !ignoresMountedPillar.value;
  if (engine !== undefined) return engine === 'jinja';
  return sls !== undefined || (opened.value === target.value && kind.value !== 'plain');
});

/** With its own line ends. */
export const openText = computed(() => {
  const document = opened.value;
  const { reply } = mounted.value;
  const saved = reply?.document === document ? reply.text : SCRATCHES[document]?.text;
  return editOf(document)?.text ?? saved;
});

function shownRender(): Pick<ProjectFixesRequest, 'render' | 'map'> {
  if (kind.value === 'map') return { map: { path: partsOf(target.value).path, from_sls: view.from.value } };
  return kind.value === 'sls' || kind.value === 'template' ? { render: targetFields() } : {};
}

/** Nothing while it cannot be sent. */
export const aboutOpenFile = computed((): ProjectFixesRequest | undefined => {
  const { root, path: file } = partsOf(opened.value);
  const request = requestWith({ file, sls: scope.value, ...shownRender(), mask: 'secrets' as const });
  if (!request || !hasHelp.value || openText.value === undefined) return undefined;
  // Also with no edit, since the server's file may have changed since the page read it.
  const own = { [file]: openText.value };
  return root === 'pillar'
    ? { ...request, root, pillar_files: { ...request.pillar_files, ...own } }
    : { ...request, files: { ...request.files, ...own } };
});

/** Changes with any edit, and with the minion and what was typed for it. The open file has no part in it. */
export const circumstances = computed(() => {
  const request = { ...minion.value, ...setting.value, pillar_files: editedFiles('pillar') };
  const scratch = Object.keys(SCRATCHES).map((document) => editOf(document)?.text ?? '');
  return toYaml({ request, scratch, files: editedFiles('states') });
});
