import { git } from './git.js';
import type { PillarSource } from './source.js';

const SOURCES: readonly PillarSource[] = [git];

export function sourceNamed(name: string): PillarSource | undefined {
  return SOURCES.find((source) => source.name === name);
}
