/** `salt.pillar.file_tree`: the folders of a minion and of its nodegroups are keys, and their files values. */

import { Fault } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { type Message, say } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { join } from '../../../semantics/library/posixpath.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { decode } from '../../../semantics/text/strings.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Bytes } from '../../../semantics/values/types.js';
import { slsJob } from '../../context/jobs.js';
import type { RenderContext } from '../../context/render-context.js';
import { update } from '../../data/merge.js';
import type { Faults } from '../../files/faults.js';
import { inlineFile, overlaid } from '../../files/overlay.js';
import type { Folder, Kind } from '../../files/site.js';
import { isAllowed, shebangOf } from '../../renderers/pipe.js';
import { pillarenvOf } from '../roots.js';
import { isInNodegroup } from './nodegroups.js';
import { argumentsOf, foldersOf, type PillarSource, sourceOpts } from './source.js';

/** Later sources see a file as bytes, as on a master. The minion gets it as text, if it is UTF-8. */
export class FileContents extends Bytes {}

const LINE_FEED = 0x0a;

export const fileTree: PillarSource = {
  name: 'file_tree',
  load(entry, outer, soFar, faults) {
    const context = outer.forPillar(new Dict(), sourceOpts(outer), outer.forFunctions);
    const options = argumentsOf(entry) as Dict;
    const slip = slipIn(options);
    if (slip) {
      context.warn('missing_source', say`file_tree ${slip}, so it adds nothing`);
      return new Dict();
    }
    const root = str(options.get('root_dir') ?? '');
    const pillarenv = pillarenvOf(context);
    const lacksPillarenv = !root.startsWith('/') && pillarenv === undefined;
    const folders = lacksPillarenv ? [] : foldersOf(entry, root, pillarenv ?? 'base');
    if (folders.length === 0) {
      const reason = lacksPillarenv ? say`is relative, and there is no pillarenv` : say`does not exist`;
      context.warn('missing_source', say`the root_dir of file_tree ${reason}, so it adds nothing`);
    }
    const data = new Dict();
    for (const folder of folders) {
      const reader = new Reader(context, folder, options, faults);
      const minion = outer.forPillar(soFar, outer.opts);
      const groups = [...(folder.list('nodegroups')?.keys() ?? [])]
        .filter((name) => isInNodegroup(minion, name))
        .map((name) => `nodegroups/${name}`);
      for (const top of [...groups, `hosts/${context.id}`]) update(data, reader.folderAt(top, ''));
    }
    return data;
  },
};

/** What Salt logs before it gives up on the source. */
function slipIn(options: Dict): Message | undefined {
  if (!truthy(options.get('root_dir') ?? null)) return say`has no root_dir`;
  const keep = options.has('keep_newline') ? options.get('keep_newline') : false;
  if (typeof keep === 'boolean' || Array.isArray(keep)) return undefined;
  return say`has a keep_newline that is not true, false or a list of globs`;
}

class Reader {
  constructor(
    private readonly context: RenderContext,
    private readonly folder: Folder,
    private readonly options: Dict,
    private readonly faults: Faults,
  ) {}

  /** The data of the folder `below`, under a host's or nodegroup's folder `top`. Folders come before files. */
  folderAt(top: string, below: string): Dict {
    const at = below ? join(top, below) : top;
    const entries = [...(this.folder.list(at) ?? [])];
    spend(entries.length);
    const data = new Dict();
    for (const [name, kind] of entries.sort(([, a], [, b]) => Number(a === 'file') - Number(b === 'file'))) {
      const place = { file: join(at, name), line: 1 };
      try {
        data.set(name, this.valueOf(kind, top, join(below, name)));
        if (this.context.trace) data.setOrigin(name, { source: 'file', place });
      } catch (error) {
        if (error instanceof Fault) error.place ??= place;
        this.faults.add(error);
      }
    }
    return data;
  }

  private valueOf(kind: Kind, top: string, below: string): Value {
    if (kind === 'linked folder' && !truthy(this.option('follow_dir_links'))) return new Dict();
    if (kind !== 'file') return this.folderAt(top, below);
    const path = join(top, below);
    const whole = this.folder.bytes(path);
    const bytes = whole.at(-1) === LINE_FEED && !this.keepsNewline(below) ? whole.subarray(0, -1) : whole;
    const value =
      this.option('template') === true ? this.rendered(path, decode(bytes)) : new FileContents(bytes);
    this.context.secret(value);
    return value;
  }

  /** Salt holds the patterns against `./NAME` for a file at the top. */
  private keepsNewline(below: string): boolean {
    const patterns = this.option('keep_newline');
    const path = below.includes('/') ? below : `./${below}`;
    return Array.isArray(patterns)
      ? patterns.some((pattern) => fnmatch(path, str(pattern)))
      : patterns === true;
  }

  /** As `compile_template_str` does: with no shebang and no `render_default` a file is `{}`, and it imports from the states. */
  private rendered(path: string, source: string): Value {
    const pipe = shebangOf(source) ?? str(this.option('render_default') ?? '');
    const steps = pipe.split('|').filter((step) => this.allows(step.trim().split(' ')[0]));
    if (!/\S/.test(source) || steps.length === 0) return new Dict();
    const pillarTree = this.context.tree('base') ?? overlaid(undefined, new Map());
    const job = slsJob(this.context, {
      saltenv: 'base',
      sls: '',
      file: inlineFile(path, source),
      pillarTree,
    });
    const { data, text = '' } = this.context.render(job, steps.join('|'));
    if (data !== undefined) return data;
    return source.includes('\r\n') && !text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  }

  private allows(renderer: string): boolean {
    const [only, never] = [this.option('renderer_whitelist'), this.option('renderer_blacklist')];
    return renderer !== '' && isAllowed(renderer, only, never);
  }

  private option(name: string): Value {
    return this.options.get(name) ?? null;
  }
}
