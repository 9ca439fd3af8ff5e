/** Runs one job at a time, and lets callers share a run. Times are those of `performance.now()`. */
export class SingleFlight {
  /** When the last run that succeeded began. */
  freshAsOf = -Infinity;
  private running?: Promise<void>;

  constructor(private readonly job: () => Promise<void>) {}

  /** Joins the run in progress, or starts one. */
  run(): Promise<void> {
    this.running ??= this.start().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  /** Resolves once a run that began at `time` or later has ended. */
  async since(time: number): Promise<void> {
    while (this.freshAsOf < time) await this.run();
  }

  async idle(): Promise<void> {
    await Promise.allSettled([this.running]);
  }

  private async start(): Promise<void> {
    const began = performance.now();
    await this.job();
    this.freshAsOf = began;
  }
}
