/** What kitchen-salt would copy to an instance: its top file, states, pillar and options. */
import { posix } from 'node:path';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { textOf } from '../../../semantics/values/types.js';
import { dumpYaml } from '../../../yaml/dump.js';
import { type Copied, isFromErb, listAt, mappingAt, type Provisioner } from '../../discover/kitchen.js';
import type { Survey } from '../../discover/survey.js';
import type { PillarTree } from '../case.js';
import { CannotRun } from './machine.js';

/** Settings that change what is rendered in a way that we do not follow. */
const NOT_FOLLOWED = ['remote_states', 'salt_minion_config_template', 'pillar_env', 'gpg_key'];
/** Those that we read. */
const READ =
  /^(state_|pillars|grains$|dependencies$|formula$|collection_name$|vendor_path$|local_salt_root$|salt_minion_)/;
const EXTENSIONS = ['_modules', '_states', '_grains', '_renderers', '_utils'];
/** It runs `salt-call` with no master. */
const MASTERLESS = { __cli: 'salt-call', local: true, file_client: 'local', root_dir: '/tmp/kitchen' };

export interface Contents {
  /** Laid over the project's states. */
  readonly files: Dict;
  /** Where each of them came from, as a path from the project's folder. */
  readonly filePaths: Readonly<Record<string, string>>;
  readonly opts: Dict;
  readonly pillarTree: PillarTree;
}

/** What the project says of a path from the kitchen file. */
interface Paths {
  shown(path: string): string;
  /** Whether its values stay masked. */
  isSecret(path: string): boolean;
  /** Whether the project's roots serve that very file as `name`. */
  isServed(path: string, name: string): boolean;
}

export class Sandbox {
  /** The platforms of a suite mostly have the same settings. */
  private readonly made = new Map<string, Contents>();
  private readonly keys = new Map<Provisioner, string>();

  constructor(
    private readonly survey: Survey,
    private readonly paths: Paths,
  ) {}

  /** Fails with CannotRun. */
  of(provisioner: Provisioner): Contents {
    const key = this.keys.get(provisioner) ?? str(provisioner.settings);
    this.keys.set(provisioner, key);
    const contents = this.made.get(key) ?? this.fill(provisioner);
    this.made.set(key, contents);
    return contents;
  }

  private fill(provisioner: Provisioner): Contents {
    const { settings } = provisioner;
    requireFollowed(settings);
    const opts = Dict.of(MASTERLESS);
    for (const path of listAt(settings, 'salt_minion_config_dropin_files')) {
      this.textOf(str(path));
      opts.update(this.survey.mapping(str(path)) ?? new Dict());
    }
    opts.update(mappingAt(settings, 'salt_minion_extra_config'));
    return { ...this.statesOf(provisioner), opts, pillarTree: this.pillarOf(provisioner) };
  }

  /** Only what the project's roots do not serve already. */
  private statesOf(provisioner: Provisioner): Pick<Contents, 'files' | 'filePaths'> {
    const { settings, stateTop, pillarFolders } = provisioner;
    const root = textOf(settings.get('salt_file_root')) ?? '/srv/salt';
    const copied = [...within(root, pillarFolders), ...this.stateFolders(provisioner)];
    const own = [...this.filesOf(copied, settings)].filter(
      ([name, path]) => !this.paths.isServed(path, name),
    );
    const files = Dict.from(own.map(([name, path]) => [name, this.textOf(path)]));
    const top = truthy(settings.get('state_top_from_file') ?? false)
      ? this.textOf(posix.join(collectionOf(settings) ?? '.', 'top.sls'))
      : stateTop && yamlOf(stateTop);
    if (top === undefined) throw new CannotRun('the suite has no state_top');
    const shown = own
      .filter(([name]) => name !== 'top.sls')
      .map(([name, path]) => [name, this.paths.shown(path)]);
    return { files: files.set('top.sls', top), filePaths: Object.fromEntries(shown) };
  }

  private stateFolders({ settings, formula, dependencies }: Provisioner): Copied[] {
    const { survey } = this;
    const partsOf = (home: string, name: string): Copied[] =>
      [name, ...EXTENSIONS].map((to) => ({ from: posix.join(home, to), to }));
    const collection = collectionOf(settings);
    const vendor = textOf(settings.get('vendor_path'));
    const vendored = vendor === undefined ? [] : survey.foldersIn(posix.normalize(vendor));
    const own =
      collection === undefined
        ? partsOf('.', formula ?? '')
        : [{ from: collection, to: textOf(settings.get('collection_name')) ?? formula ?? '' }];
    return [
      ...own,
      ...vendored.flatMap((folder) => partsOf(posix.dirname(folder), posix.basename(folder))),
      ...dependencies.flatMap(({ name, path }) => (path === undefined ? [] : partsOf(path, name))),
    ];
  }

  private pillarOf({ settings, pillars, pillarFiles, pillarFolders }: Provisioner): PillarTree {
    const copied = within(textOf(settings.get('salt_pillar_root')) ?? '/srv/pillar', pillarFolders);
    const local = textOf(settings.get('local_salt_root'));
    for (const { from } of pillarFolders)
      if (!this.survey.isFolder(from))
        throw new CannotRun(`${this.paths.shown(from)} is no folder of the checkout`);
    if (local !== undefined && pillars.size + pillarFiles.size === 0)
      copied.push({ from: posix.join(local, 'pillar'), to: '' });
    const paths = this.filesOf(copied, settings);
    const inline = pillars.entries().map(([name, data]) => [str(name), yamlOf(data)]);
    for (const [name] of inline) paths.delete(name);
    for (const [name, path] of pillarFiles) paths.set(name, path);
    return {
      files: Object.fromEntries([...inline, ...[...paths].map(([name, path]) => [name, this.textOf(path)])]),
      paths: Object.fromEntries([...paths].map(([name, path]) => [name, this.paths.shown(path)])),
      isSecret: [...paths.values()].some((path) => this.paths.isSecret(path)),
    };
  }

  /** The path of each file here, by its path there. A later folder's file replaces an earlier one's. */
  private filesOf(folders: readonly Copied[], settings: Dict): Map<string, string> {
    const { survey } = this;
    const filtered = listAt(settings, 'salt_copy_filter');
    const files = new Map<string, string>();
    const add = (from: string, to: string): void => {
      for (const name of survey.filesIn(from)) {
        const path = posix.join(from, name);
        if (!filtered.includes(name) && survey.isFile(path)) files.set(posix.join(to, name), path);
      }
      for (const name of survey.foldersIn(from).map((folder) => posix.basename(folder)))
        if (!filtered.includes(name)) add(posix.join(from, name), posix.join(to, name));
    };
    for (const { from, to } of folders) if (survey.isFolder(from)) add(survey.relative(from), to);
    return files;
  }

  private textOf(path: string): string {
    const bytes = this.survey.bytes(path);
    if (!bytes) throw new CannotRun(`${this.paths.shown(path)} is no file of the checkout that can be read`);
    return bytes.toString();
  }
}

function requireFollowed(settings: Dict): void {
  const name = textOf(settings.get('name')) ?? 'salt_solo';
  if (name !== 'salt_solo') throw new CannotRun(`its provisioner is ${name}, and not salt_solo`);
  const other = NOT_FOLLOWED.find((key) => truthy(settings.get(key) ?? null));
  if (other) throw new CannotRun(`saltern does not follow the provisioner's ${other}`);
  if ((settings.get('salt_env') ?? 'base') !== 'base') throw new CannotRun('its salt_env is not base');
  const [made] = settings.entries().find(([key, value]) => READ.test(str(key)) && isFromErb(value)) ?? [];
  if (made) throw new CannotRun(`its ${str(made)} is made by ERB, which is never run`);
}

/** The folder that is copied whole, where it is no formula. */
function collectionOf(settings: Dict): string | undefined {
  const [local, collection] = [settings.get('local_salt_root'), settings.get('state_collection') ?? false];
  if (typeof local === 'string') return posix.join(local, 'salt');
  if (typeof collection === 'string') return collection;
  return collection || settings.get('is_file_root') ? '.' : undefined;
}

/** Those of `folders` that go into `root`, with their paths from there. */
function within(root: string, folders: readonly Copied[]): Copied[] {
  return folders
    .map(({ from, to }) => ({ from, to: posix.relative(root, to) }))
    .filter(({ to }) => !to.startsWith('..'));
}

function yamlOf(data: Value): string {
  return dumpYaml(data, { sortKeys: false, flowStyle: false });
}
