const SLOTS = 2 ** 20;
const RUN = 4;

function slotOf(text: string, at: number): number {
  let hash = 0;
  for (let i = at; i < at + RUN; i++) hash = Math.imul(hash, 131) + text.charCodeAt(i);
  return hash & (SLOTS - 1);
}

/** A long text in which many short ones are looked for. Most are absent, and are ruled out without reading it. */
export class Haystack {
  private searches = 0;
  /** Marks each run of four characters that the text has. */
  private runs: Uint8Array | undefined;

  constructor(private readonly text: string) {}

  includes(part: string): boolean {
    // One message does not repay the table.
    if (++this.searches > 32) {
      this.runs ??= this.markRuns();
      for (let at = 0; at + RUN <= part.length; at++) if (this.runs[slotOf(part, at)] === 0) return false;
    }
    return this.text.includes(part);
  }

  private markRuns(): Uint8Array {
    const runs = new Uint8Array(SLOTS);
    for (let at = 0; at + RUN <= this.text.length; at++) runs[slotOf(this.text, at)] = 1;
    return runs;
  }
}
