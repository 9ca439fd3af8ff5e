import { treePython } from '../../src/salt/custom/index.js';
import { fromPlain } from '../../src/semantics/values/plain.js';
import { ask, memorySite } from '../site.js';

export function pythonOf({ command = ['python3'], memory = 512 * 1024 * 1024, master = {} } = {}) {
  return treePython(
    { command, env: { PATH: process.env.PATH, HOME: process.env.HOME }, memory },
    fromPlain(master),
  );
}

const usual = pythonOf();

/** A site whose saltenv `base` has `files`, with Python on. */
export function siteOf(files, { python = usual, ...more } = {}) {
  return { ...memorySite({ roots: { base: files }, ...more }), python };
}

export function render(source, site, request = {}) {
  return ask('render', { source, renderer: 'jinja', ...request }, site);
}

/** What `salt.m.f()` gives, where `code` is the file `_modules/m.py`. */
export function callOf(code, request = {}, more = {}) {
  return render('{{ salt.m.f() }}', siteOf({ '_modules/m.py': code }, more), request);
}
