/** Output for people. Results go to standard output, and everything about them to standard error. */
import picocolors from 'picocolors';
import { visible } from '../service/wording.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Milliseconds before a progress bar appears, and between its redraws. */
const PATIENCE = 400;
const REDRAW = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

class Output {
  readonly colors: Colors;

  constructor(private readonly stream: NodeJS.WriteStream) {
    const { NO_COLOR, FORCE_COLOR } = process.env;
    const wanted = FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : this.isTerminal;
    this.colors = picocolors.createColors(wanted && !NO_COLOR);
  }

  get isTerminal(): boolean {
    return this.stream.isTTY === true && process.env.TERM !== 'dumb';
  }

  /** Users' text in `lines` must have passed `visible`. */
  lines(lines: readonly string[]): void {
    const text = lines.map((line) => `${line}\n`).join('');
    // GitHub's runner obeys any line that looks like one of its commands.
    this.stream.write(process.env.GITHUB_ACTIONS ? text.replace(/^(\s*:)(?=:)|##(?=\[)/gm, '$&\\') : text);
  }

  /** Exact for a file or a program, and harmless for a terminal. */
  data(text: string): void {
    this.stream.write(this.stream.isTTY ? text.split(/\r?\n/).map(visible).join('\n') : text);
  }
}

export const stdout = new Output(process.stdout);
export const stderr = new Output(process.stderr);

/** Says what was assumed or passed over. */
export function note(text: string): void {
  stderr.lines([stderr.colors.dim(`note: ${visible(text)}`)]);
}

/** A progress bar, which appears on a terminal if the work takes long. */
export class Progress {
  private nextDraw = stderr.isTerminal ? performance.now() + PATIENCE : Infinity;
  private drawn = false;

  constructor(
    private readonly label: string,
    private readonly total: number,
  ) {}

  show(done: number): void {
    if (performance.now() < this.nextDraw) return;
    const bar = '#'.repeat(Math.floor((done / this.total) * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
    const line = `${this.label} [${bar}] ${done}/${this.total}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.nextDraw = performance.now() + REDRAW;
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) process.stderr.write(CLEAR_LINE);
  }
}
