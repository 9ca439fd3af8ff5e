/** Starts a render process. This needs no config and imports nothing of ours, so that a command can do it first of all. */
import { type ChildProcess, spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';

/** A render process is a bundle that lies elsewhere, so it is told where its second thread's code is. */
const WATCHDOG = fileURLToPath(new URL('./watchdog.js', import.meta.url));
/** The only variables that a render process gets. The others may hold tokens and git credentials. */
const PASSED_VARIABLES = [
  'TZ',
  'SYSTEMROOT',
  'NODE_V8_COVERAGE',
  // In VS Code our Node is the editor's own program, which would otherwise open a window.
  'ELECTRON_RUN_AS_NODE',
];

/** V8 compiles on four threads of its own. With fewer cores to spare, they would push the render off its core. */
const FEW_THREADS = `--v8-pool-size=${Math.max(1, Math.min(4, availableParallelism() - 1))}`;

/** Little survives a render, and so small a young generation stays in the processor's cache. */
const SMALL_YOUNG = ['--min-semi-space-size=8', '--max-semi-space-size=8'];

/** With any flag of V8, an older Node rejects its own saved bytecode, and that costs more than the flag saves. */
export const TAKES_V8_FLAGS = Number.parseInt(process.versions.node, 10) >= 24;

/** For a command. */
export const BRIEF_FLAGS = [FEW_THREADS, ...(TAKES_V8_FLAGS ? SMALL_YOUNG : [])];

export interface Exit {
  readonly code: number | null;
  readonly signal: string | null;
}

export const NEVER_RAN: Exit = { code: null, signal: null };

export interface Spawned {
  readonly child: ChildProcess;
  /** Resolves once it has ended, or has failed to start. */
  readonly exit: Promise<Exit>;
}

/** `program` is Node's arguments. */
export function spawnRenderProcess(program: readonly string[]): Spawned {
  const child = spawn(process.execPath, [...program, WATCHDOG, String(process.pid)], {
    // What V8 prints as it aborts has paths of the server in it.
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, process.env[name]])),
  });
  const exit = new Promise<Exit>((resolve) => {
    child.once('close', (code, signal) => resolve({ code, signal }));
    child.on('error', () => resolve(NEVER_RAN));
  });
  // With no descriptors to spare there are no sockets. One that breaks shows as the process's exit.
  for (const socket of child.stdio ?? []) socket?.on('error', () => child.kill('SIGKILL'));
  return { child, exit };
}
