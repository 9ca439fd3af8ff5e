import type { Engine } from '../context/renderer.js';
import { jinja } from './jinja/index.js';
import { liquid } from './liquid.js';

// A function, since engines import the renderers in turn and may not be ready when this file loads.
function engines(): Engine[] {
  return [jinja, liquid];
}

export function engineNamed(name: string): Engine | undefined {
  return engines().find((engine) => engine.name === name);
}

/** A file that no engine claims is Jinja's. */
export function engineForFile(path: string): Engine {
  return engines().find(({ extensions }) => extensions.some((ending) => path.endsWith(ending))) ?? jinja;
}
