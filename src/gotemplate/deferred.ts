import * as language from './index.js';

/** The build replaces this file with one that reads the layer from disk at the first call: see scripts/bundle.mjs. */
export function load(): typeof language {
  return language;
}
