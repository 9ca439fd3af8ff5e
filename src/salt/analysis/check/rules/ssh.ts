/**
 * salt-ssh sends a host only the files that the states name by `salt://` URLs, and the `extra_filerefs`
 * (`lowstate_file_refs`). A managed template renders there, and finds no other file to import.
 */
import { say } from '../../../../base/message.js';
import { textsIn } from '../../../data/texts.js';
import { filerefsOf } from '../../../files/roster.js';
import { Files, type ReadFile } from '../../reading/files.js';
import type { Finding } from '../findings.js';
import type { RuleAcrossStates, Run, State } from './run.js';

export const unshippedImports: RuleAcrossStates = {
  concerns: (states, context) =>
    context.site.saltSsh || context.opts.get('__cli') === 'salt-ssh' ? states : [],
  judge,
};

function judge(states: readonly State[], { context, files }: Run): Finding[] {
  const tree = context.tree(context.saltenv);
  const { saltSsh } = context.site;
  if (!tree) return [];
  const extra = [...(saltSsh?.extraFilerefs ?? []), ...filerefsOf(context.opts.get('extra_filerefs'))];
  const urls = [...extra, ...textsIn(states.map(({ chunk }) => chunk))].filter((url) =>
    url.startsWith('salt://'),
  );
  if (states.some((state) => urls.some((url) => state.isUnseen(url)))) return [];
  const shipped = urls.map((url) => url.replace(/^salt:\/\/+|\/*(\?.*)?$/g, ''));
  const isShipped = (path: string): boolean =>
    shipped.some((given) => given === '' || path === given || path.startsWith(`${given}/`));
  const templates = [...files.values()].flat().flatMap(({ file }) => (file.templated && file.file) || []);
  return Files.ofTemplates(context, tree, templates).all.flatMap((read) => lacking(read, isShipped));
}

function lacking(read: ReadFile, isShipped: (path: string) => boolean): Finding[] {
  return [...read.links.keys()].flatMap((load): Finding[] => {
    const path = read.targetOf(load)?.file.path;
    if (path === undefined || isShipped(path)) return [];
    const detail = say`salt-ssh does not send ${path} to the host, where this template renders: add salt://${path} to extra_filerefs`;
    return [{ code: 'not_shipped', severity: 'warning', detail, place: read.placeOfValue(load.template) }];
  });
}
