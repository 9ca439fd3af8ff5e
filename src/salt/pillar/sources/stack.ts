/** `salt.pillar.stack`: a config lists YAML files, and each is a template that sees those before it. */

import { Fault, unsupported } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { say } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { basename, dirname, join } from '../../../semantics/library/posixpath.js';
import { str } from '../../../semantics/operations/print.js';
import { compareText, splitlines, strip } from '../../../semantics/text/strings.js';
import { Bound, builtin } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import { attempt } from '../../../semantics/values/exceptions.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, Unknown } from '../../../semantics/values/types.js';
import { loadYaml } from '../../../yaml/load.js';
import { yamlData } from '../../context/loading/load.js';
import type { RenderContext } from '../../context/render-context.js';
import { follow, stepsOf } from '../../data/traverse.js';
import { startOf } from '../../files/faults.js';
import type { Folder, SourceFile } from '../../files/site.js';
import { saltObject } from '../../functions/salt-object.js';
import { dynamicEnvOf, pillarenvOf } from '../roots.js';
import { argumentsOf, foldersOf, type PillarSource, sourceOpts } from './source.js';
import { StackEnvironment } from './stack-environment.js';
import { mergeDict } from './stack-merge.js';

const ANY_ENV = '__env__';

const TRAVERSE = builtin<undefined>(
  'data, key, default?, delimiter?',
  (_, data, key, fallback = null, delimiter = ':') => {
    const found = follow(data, stepsOf(key, delimiter));
    return found === undefined ? fallback : found;
  },
);

export const stack: PillarSource = {
  name: 'stack',
  load(entry, context, soFar, faults) {
    const given = argumentsOf(entry);
    // Only the conditional form knows `__env__`.
    const pillarenv = given instanceof Dict ? dynamicEnvOf(context) : ANY_ENV;
    let data = new Dict();
    try {
      for (const written of given instanceof Dict
        ? chosen(given, context, soFar, pillarenv)
        : listed(given)) {
        const path = written.replaceAll(ANY_ENV, pillarenv);
        const [folder] = foldersOf(entry, dirname(written), pillarenv);
        const file = folder?.file(basename(path));
        if (file) data = new StackConfig(context, folder, path, soFar).mergeInto(data, file);
        else
          context.warn(
            'missing_source',
            say`the stack config ${basename(path)} does not exist, and adds nothing`,
          );
      }
    } catch (error) {
      faults.add(error);
    }
    return data;
  },
};

function listed(paths: Value): string[] {
  return (Array.isArray(paths) ? paths : [paths]).map((path) => str(path));
}

/** The configs that `{'grains:os': {Debian: debian.cfg}}` gives this minion. */
function chosen(conditions: Dict, context: RenderContext, pillar: Dict, pillarenv: string): string[] {
  const stores = Dict.of({ pillar, grains: context.grains, opts: sourceOpts(context) });
  return conditions.entries().flatMap(([condition, cases]) => {
    const byValue = Dict.from(
      (cases as Dict).entries().map(([key, to]) => [key === ANY_ENV ? pillarenv : key, to]),
    );
    const value = follow(stores, stepsOf(condition, ':')) ?? null;
    if (value instanceof Unknown) return passOver(context);
    if (value instanceof Dict || Array.isArray(value))
      throw new Fault(
        'runtime',
        say`a stack cannot choose its config by ${str(condition)}, which is no scalar`,
      );
    return listed(byValue.get(value) ?? []);
  });
}

/** The compiler takes a source with this warning for one that it saw only in part. */
function passOver(context: RenderContext, file?: SourceFile): never[] {
  context.warn(
    'unknown_branch',
    say`a part of the stack is computed, and was left out`,
    file && startOf(file),
  );
  return [];
}

class StackConfig {
  private readonly environment: StackEnvironment;

  /** `path` is the config's, as the master's file has it. */
  constructor(
    private readonly context: RenderContext,
    private readonly folder: Folder,
    private readonly path: string,
    pillar: Dict,
  ) {
    const globals = Dict.of({
      __opts__: sourceOpts(context),
      __salt__: saltObject(context),
      __grains__: context.grains,
      __stack__: Dict.of({ traverse: new Bound('traverse', TRAVERSE, undefined), cfg_path: path }),
      minion_id: context.id,
      pillar,
      pillarenv: pillarenvOf(context) ?? null,
    });
    this.environment = new StackEnvironment(context, folder, globals);
  }

  mergeInto(start: Dict, config: SourceFile): Dict {
    let stack = start;
    for (const path of within(config, () => this.pathsIn(config, stack))) {
      const file = this.folder.file(path);
      if (!file)
        throw new Fault('runtime', say`the stack lists ${path}, which is a folder`, {
          place: startOf(config),
        });
      stack = within(file, () => {
        const text = this.environment.render(
          file,
          Dict.of({ stack, ymlpath: join(dirname(this.path), path) }),
        );
        const data = yamlData(this.context, text);
        this.context.secret(data);
        if (isComputed(data, this.context.journal.unknown)) passOver(this.context, file);
        return data instanceof Dict ? mergeDict(stack, data) : stack;
      });
    }
    return stack;
  }

  /** A config is a YAML list of globs, or else has one on each line. */
  private pathsIn(config: SourceFile, stack: Dict): string[] {
    const { text } = this.environment.render(config, Dict.of({ stack }));
    const list = attempt(() => loadYaml(text), 'YAMLError');
    return (Array.isArray(list) ? list : splitlines(text)).flatMap((item) => {
      if (typeof item !== 'string')
        throw new Fault('runtime', say`each item of a stack's config must be a path`);
      if (isComputed(item, this.context.journal.unknown)) return passOver(this.context, config);
      return strip(item) === '' ? [] : this.glob(item);
    });
  }

  /** Python's `glob.glob` from the config's folder, sorted. */
  private glob(pattern: string): string[] {
    const prefix = `${dirname(this.path)}/`;
    const inside =
      pattern.startsWith('/') && pattern.startsWith(prefix) ? pattern.slice(prefix.length) : pattern;
    const parts = inside.split('/').filter((part) => part !== '' && part !== '.');
    if (inside.startsWith('/') || parts[0] === '..')
      throw unsupported(
        say`a stack's config lists a path outside its own folder, which Salt cannot load either`,
      );
    let paths = [''];
    for (const part of parts) paths = paths.flatMap((path) => this.matches(path, part));
    return paths.sort(compareText);
  }

  private matches(path: string, part: string): string[] {
    const entries = this.folder.list(path);
    if (!entries) return [];
    if (part === '..') return [dirname(path)];
    if (!/[*?[]/.test(part)) return entries.has(part) ? [join(path, part)] : [];
    spend(entries.size);
    return [...entries.keys()]
      .filter((name) => fnmatch(name, part) && (part.startsWith('.') || !name.startsWith('.')))
      .map((name) => join(path, name));
  }
}

/** Gives `file` to a fault of `work` that has no place yet. */
function within<T>(file: SourceFile, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault) error.place ??= startOf(file);
    throw error;
  }
}
