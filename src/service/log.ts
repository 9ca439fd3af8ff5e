import { type Logger, pino } from 'pino';
import { LogOutput } from './log-output.js';

export type ServerLog = Logger & { readonly output: LogOutput };

/** JSON lines on standard output. */
export function createLog(level: string): ServerLog {
  const output = new LogOutput((lines) =>
    log.warn({ lines }, 'the log could not be written, and lines were dropped'),
  );
  const log: Logger = pino({ level, base: undefined }, output);
  return Object.assign(log, { output });
}

/** An unexpected error, for the log. Its message may quote data, and its frames have paths, so both are cut. */
export function describeBug(error: unknown): { error: string; stack: string[] } {
  const { name = 'Error', stack = '' } = error instanceof Error ? error : {};
  const frames = stack.split('\n').filter((line) => line.startsWith('    at '));
  return {
    error: name,
    stack: frames.map((line) => line.trim().replace(/(file:\/\/)?\/.*\/(dist|src|node_modules)\//, '')),
  };
}
