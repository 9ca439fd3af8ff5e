import type { Renderer } from '../context/renderer.js';
import { json, yaml, yamlex } from './data.js';
import { go } from './go.js';
import { gpg } from './gpg.js';
import { hcl } from './hcl.js';
import { jinja } from './jinja/index.js';
import { liquid } from './liquid.js';
import { stateconf } from './stateconf.js';

const RENDERERS: readonly Renderer[] = [jinja, yaml, json, yamlex, gpg, stateconf, liquid, go, hcl];

const BY_NAME = new Map(RENDERERS.map((renderer) => [renderer.name, renderer]));

export function rendererNamed(name: string): Renderer | undefined {
  return BY_NAME.get(name);
}

export function rendererNames(): string[] {
  return [...BY_NAME.keys()];
}

export function isEngine(name: string): boolean {
  return BY_NAME.get(name)?.extensions !== undefined;
}

export function engineClaiming(path: string): Renderer | undefined {
  return RENDERERS.find(({ extensions }) => extensions?.some((ending) => path.endsWith(ending)));
}

/** A file that no engine claims is Jinja's. */
export function engineForFile(path: string): Renderer {
  return engineClaiming(path) ?? jinja;
}
