/** A command waits for its render process, so the launcher starts that before it loads the command itself. */
import type { Socket } from 'node:net';
import { BRIEF_FLAGS, type Spawned, spawnRenderProcess, TAKES_V8_FLAGS } from '../service/pool/spawn.js';

/**
 * What a fresh process keeps is mostly kept for good, so an early collection would free nothing. V8 takes saved bytecode only
 * with the same such flag, so each process that the launcher starts gets it, on a Node that takes any flags.
 */
const HEAP_FLAGS = TAKES_V8_FLAGS ? ['--initial-old-space-size=96'] : [];

/** The launcher that started this process starts a render process from saved bytecode too. */
export const PROGRAM = [...HEAP_FLAGS, process.argv[1], 'render-process'];

/** The launcher and the commands' bundle each have a copy of this module. */
const shared = globalThis as { firstRenderProcess?: Spawned };

/** It does not keep the command alive, and ends with it. */
export function startFirstProcess(): void {
  shared.firstRenderProcess = spawnRenderProcess([...BRIEF_FLAGS, ...PROGRAM]);
  for (const handle of handlesOf(shared.firstRenderProcess)) handle?.unref();
}

/** Only the first call gets one. */
export function takeFirstProcess(): Spawned | undefined {
  const first = shared.firstRenderProcess;
  shared.firstRenderProcess = undefined;
  if (first) for (const handle of handlesOf(first)) handle?.ref();
  return first;
}

function handlesOf({ child }: Spawned): (Pick<Socket | Spawned['child'], 'ref' | 'unref'> | null)[] {
  return [child, ...((child.stdio ?? []) as (Socket | null)[])];
}
