/**
 * salt-ssh sends a host only the files that the states name by `salt://` URLs, and the `extra_filerefs`
 * (`lowstate_file_refs`). A managed template renders there, and finds no other file to import.
 */
import type { Place } from '../../../../base/fault.js';
import { say } from '../../../../base/message.js';
import type { RenderContext } from '../../../context/render-context.js';
import { reuse, storeForMany } from '../../../context/reuse.js';
import { textsIn } from '../../../data/texts.js';
import { filerefsOf } from '../../../files/roster.js';
import type { SourceFile } from '../../../files/site.js';
import { Files } from '../../reading/files.js';
import type { Finding } from '../findings.js';
import type { RuleAcrossStates, Run, State } from './run.js';

export const unshippedImports: RuleAcrossStates = {
  concerns: (states, context) =>
    context.site.saltSsh || context.opts.get('__cli') === 'salt-ssh' ? states : [],
  judge,
};

/** A file that a template imports. */
interface Need {
  readonly path: string;
  readonly place: Place;
}

/** Bytes, roughly. */
const NEED_SIZE = 300;

function judge(states: readonly State[], { context, files }: Run): Finding[] {
  const templates = new Set<SourceFile>();
  for (const { file } of [...files.values()].flat())
    if (file.templated && file.file) templates.add(file.file);
  const needs = needsOf(context, [...templates]);
  if (needs.length === 0) return [];
  const { site, opts } = context;
  const extra = [...(site.saltSsh?.extraFilerefs ?? []), ...filerefsOf(opts.get('extra_filerefs'))];
  const urls = [...extra, ...textsIn(states.map(({ chunk }) => chunk))].filter((url) =>
    url.startsWith('salt://'),
  );
  if (urls.some((url) => states[0].isUnseen(url))) return [];
  const shipped = urls.map((url) => url.replace(/^salt:\/\/+|\/*(\?.*)?$/g, ''));
  return needs
    .filter(
      ({ path }) => !shipped.some((given) => given === '' || path === given || path.startsWith(`${given}/`)),
    )
    .map(({ path, place }) => ({
      code: 'not_shipped',
      severity: 'warning',
      detail: say`salt-ssh does not send ${path} to the host, where this template renders: add salt://${path} to extra_filerefs`,
      place,
    }));
}

/** Most minions of a fleet have the same templates. */
function needsOf(context: RenderContext, templates: readonly SourceFile[]): readonly Need[] {
  const find = (): Need[] => {
    const tree = context.tree(context.saltenv);
    return (tree ? Files.ofTemplates(context, tree, templates).all : []).flatMap((read) =>
      [...read.links.keys()].flatMap((load) => {
        const path = read.targetOf(load)?.file.path;
        return path === undefined ? [] : { path, place: read.placeOfValue(load.template) };
      }),
    );
  };
  const store = storeForMany(context);
  if (!store) return find();
  return reuse(context, store, {
    key: `${context.situation}needs ${templates.map(({ path, hash }) => `${hash} ${path}`).join('\0')}`,
    roots: [],
    run() {
      void context.site;
      return { values: [], rest: find() };
    },
    sizeOf: (_, needs) => needs.length * NEED_SIZE,
  }).rest;
}
