import { compiles, mapdata } from '../kitchen/judge.js';
import { every } from './every.js';
import { file } from './file.js';
import { error, finding } from './findings.js';
import type { Kind } from './kind.js';
import { map } from './map.js';
import { pillar } from './pillar.js';
import { snapshot } from './snapshot.js';
import { state } from './state.js';
import { template } from './template.js';

const ALL: readonly Kind[] = [
  state,
  every,
  file,
  template,
  map,
  pillar,
  error,
  finding,
  snapshot,
  compiles,
  mapdata,
];

export const KINDS: ReadonlyMap<string, Kind> = new Map(ALL.map((kind) => [kind.name, kind]));
