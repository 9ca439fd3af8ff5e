/** The execution functions that load or render files of the roots. */

import { say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { dumpJson, loadJson } from '../../semantics/json/index.js';
import { normpath } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import { findGap, optionalFile } from '../context/elsewhere.js';
import { slsJob } from '../context/jobs.js';
import { throughCompileTemplate } from '../context/keywords.js';
import { jsonData, yamlData } from '../context/loading/load.js';
import type { RenderContext } from '../context/render-context.js';
import { traverse } from '../data/traverse.js';
import { inlineFile } from '../files/overlay.js';
import type { SourceFile } from '../files/site.js';
import { findFile } from '../files/sls.js';

const STOCK_PILLAR_ROOT = '/srv/pillar';

/** The `jinja` module renders a file of its own making, which is why its maps see `tpldir` as `.`. */
function loadThrough(context: RenderContext, statement: string, name: string): Value {
  const file = inlineFile('jinja.load_map', `{% ${statement} %}\n{{ ${name} | tojson }}\n`);
  const { data = null } = context.compileTemplate(slsJob(context, { saltenv: 'base', sls: '', file }));
  return loadJson(dumpJson(data));
}

function renderer(context: RenderContext, path: Value, text: Value, pipe: Value, kwargs: Dict): Value {
  if (truthy(path) === truthy(text)) throw pyError('SaltInvocationError', say`pass either path or string`);
  const saltenv = str(kwargs.get('saltenv') ?? 'base');
  let file: SourceFile | undefined;
  if (truthy(text)) file = inlineFile(':string:', requireText(text, say`string`));
  else {
    const url = /^salt:\/\/(.*?)(?:\?saltenv=(.*))?$/s.exec(requireText(path, say`path`));
    const tree = url ? context.tree(url[2] ?? saltenv) : undefined;
    const found = url ? optionalFile(context, tree, url[1]) : fileOnMaster(context, str(path));
    if (found instanceof Unknown) return found;
    file = found;
    if (!url && !file) return context.ask('slsutil.renderer', [path], kwargs.set('default_renderer', pipe));
    // Salt renders a file that it could not fetch as nothing.
    if (!file) return new Dict();
    context.loaded(file);
  }
  const passed = throughCompileTemplate(kwargs);
  const rendered = context.compileTemplate(slsJob(context, { saltenv, sls: '', file, ...passed }), str(pipe));
  if (rendered.data !== undefined) return rendered.data;
  const output = rendered.text ?? '';
  return file.text().includes('\r\n') && !output.includes('\r\n') ? output.replaceAll('\n', '\r\n') : output;
}

/** The pillar's templates run on the master, so a path under its `pillar_roots` is a file that we have. */
function fileOnMaster({ secretFiles, opts, site }: RenderContext, path: string): SourceFile | undefined {
  const roots = opts.get('pillar_roots');
  if (!secretFiles || !(roots instanceof Dict)) return undefined;
  const folders = [...roots.entries(), [opts.get('pillarenv') ?? 'base', [STOCK_PILLAR_ROOT]]];
  for (const [name, paths] of folders) {
    const tree = site.snapshot.pillarRoots.tree(str(name));
    for (const folder of (itemsOf(paths) ?? []).map((given) => `${normpath(str(given))}/`)) {
      const file = tree && path.startsWith(folder) ? findFile(tree, path.slice(folder.length)) : undefined;
      if (file) return file;
    }
  }
  return undefined;
}

/** In the pillar's templates it runs on the master, whose `pillar_roots` we have. */
function pillarFileExists(context: RenderContext, path: Value, saltenv: Value = null): Value {
  const name = str(path);
  const ask = (): Value =>
    context.ask('pillar.file_exists', [path], truthy(saltenv) ? Dict.of({ saltenv }) : undefined);
  if (!context.secretFiles || /^\/|(^|\/)\.\.(\/|$)/.test(name)) return ask();
  const { pillarRoots } = context.site.snapshot;
  const trees = pillarRoots
    .names()
    .filter((env) => !truthy(saltenv) || env === saltenv)
    .flatMap((env) => pillarRoots.tree(env) ?? []);
  if (trees.some((tree) => findFile(tree, name))) return true;
  return (
    trees.some((tree) => findGap(context, { tree, paths: [name], root: 'pillar', isOptional: true })) && ask()
  );
}

function loadDefaults(context: RenderContext, formula: string): Value {
  const tree = context.requireTree('base');
  const yaml = findFile(tree, `${formula}/defaults.yaml`);
  const file = yaml ?? findFile(tree, `${formula}/defaults.json`);
  if (!file) return null;
  context.loaded(file);
  const source = { text: file.text(), map: undefined };
  const data = yaml ? yamlData(context, source) : jsonData(context, source);
  return truthy(data) ? data : new Dict();
}

export const TEMPLATE_FUNCTIONS: Builtins<RenderContext> = {
  // pillar.file_exists('hosts/web1.sls') -> True
  'pillar.file_exists': builtin('path, saltenv?', pillarFileExists),
  'jinja.load_map': builtin('path, value, /', (context, path, value) =>
    loadThrough(context, `from "${str(path)}" import ${str(value)} with context`, str(value)),
  ),
  'jinja.import_yaml': builtin('path, /', (context, path) =>
    loadThrough(context, `import_yaml "${str(path)}" as imported`, 'imported'),
  ),
  'jinja.import_json': builtin('path, /', (context, path) =>
    loadThrough(context, `import_json "${str(path)}" as imported`, 'imported'),
  ),
  'slsutil.renderer': builtin(
    'path?, string?, default_renderer?, **kwargs',
    (context, path = null, text = null, pipe = 'jinja|yaml', kwargs: Dict) =>
      renderer(context, path, text, pipe, kwargs),
    { takesComputedText: true },
  ),
  'defaults.get': builtin('key, default?', (context, key, fallback = '') => {
    const [formula, ...rest] = requireText(key, say`key`).split(':');
    const defaults = loadDefaults(context, formula);
    const path = rest.join(':');
    return path === '' ? defaults : (traverse(defaults, path, fallback) ?? null);
  }),
};
