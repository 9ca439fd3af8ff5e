import { compiles, mapdata } from '../kitchen/judge.js';
import type { Kind } from './kind.js';

const ALL: readonly Kind[] = [compiles, mapdata];

export const KINDS: ReadonlyMap<string, Kind> = new Map(ALL.map((kind) => [kind.name, kind]));
