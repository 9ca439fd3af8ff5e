import { spawn } from 'node:child_process';
import { errorCode } from '../cache.js';

/** A failure of git. Its message has no credential and no path on the server. */
export class GitError extends Error {}

export interface GitCall {
  readonly args: readonly string[];
  readonly config?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Milliseconds. */
  readonly timeout: number;
  readonly signal?: AbortSignal;
  /** Taken out of git's messages. */
  readonly secrets?: readonly string[];
}

/** Set inside git's hooks, where they would point our calls at the caller's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH)$/;
const LONGEST_MESSAGE = 400;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What stops each call that runs. Git has a process group of its own, so no signal to ours reaches it. */
const running = new Set<() => void>();

function stopAll(): void {
  for (const abort of running) abort();
}

/** Stops git, then lets the signal end this process. A program that handles the signal stops git by itself. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  stopAll();
  watchEnd('off');
  process.kill(process.pid, signal);
}

/** A listener would keep Ctrl-C from ending a synchronous render, so there is one only while git runs. */
function watchEnd(method: 'on' | 'off'): void {
  process[method]('exit', stopAll);
  for (const signal of ENDING_SIGNALS) process[method](signal, onSignal);
}

/** Runs the system's git, with no shell and no terminal, and gives its output. Fails with a `GitError`. */
export function runGit(call: GitCall): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (call.signal?.aborted) return reject(new GitError('git was stopped'));
    const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
    // Before git starts, since a signal in between would leave it running.
    if (!process.listeners('exit').includes(stopAll)) watchEnd('on');
    const child = spawn('git', [...(call.config ?? []).flatMap((setting) => ['-c', setting]), ...call.args], {
      env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...call.env },
      // In a group of its own, ssh and the other helpers cannot prompt, and end with it.
      detached: true,
    });
    const output: Buffer[] = [];
    let messages = '';
    const settle = (failure?: string) => {
      clearTimeout(deadline);
      if (running.delete(abort) && running.size === 0) watchEnd('off');
      call.signal?.removeEventListener('abort', abort);
      if (failure === undefined) resolve(Buffer.concat(output));
      else reject(new GitError(failure));
    };
    const stop = (failure: string) => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has just ended.
      }
      settle(failure);
    };
    const abort = () => stop('git was stopped');
    const deadline = setTimeout(() => stop(`git did not finish in ${call.timeout / 1000} s`), call.timeout);
    call.signal?.addEventListener('abort', abort);
    running.add(abort);
    child.on('error', (error) => settle(`git cannot be run (${errorCode(error)}): is it installed?`));
    child.on('close', (code, signal) =>
      settle(code === 0 ? undefined : scrub(messages, call.secrets) || `git ended with ${code ?? signal}`),
    );
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      if (messages.length < 100 * LONGEST_MESSAGE) messages += chunk;
    });
    // When git ends without reading its input, its exit code tells why.
    child.stdin?.on('error', () => {}).end(call.input);
  });
}

function scrub(messages: string, secrets: readonly string[] = []): string {
  return secrets
    .filter((secret) => secret !== '')
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, '***'), messages)
    .replace(/:\/\/[^\s/]*@/g, '://')
    .replace(/(:\/\/[^\s?']*)\?[^\s']*/g, '$1')
    .replace(/'(file:\/\/)?\/[^'\n]*'|(?<=^|[\s"(=])(file:\/\/)?\/[^\s"):]+/g, '<path>')
    .replace(/^(fatal|error): /gm, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, LONGEST_MESSAGE);
}
