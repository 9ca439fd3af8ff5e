import { type Logger, pino } from 'pino';

const FLUSH_EVERY = 200;

/** JSON lines on standard output, written in blocks so that a request does not pay for a system call. */
export function createLog(level: string): Logger {
  const destination = pino.destination({ sync: true, minLength: 8192, periodicFlush: FLUSH_EVERY });
  process.once('exit', () => destination.flushSync());
  return pino({ level, base: undefined }, destination);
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
