import type { Kind } from './kind.js';

const ALL: readonly Kind[] = [];

export const KINDS: ReadonlyMap<string, Kind> = new Map(ALL.map((kind) => [kind.name, kind]));
