/** Bulk work gets one turn after this many single requests, so that neither can starve the other. */
const SINGLES_PER_TURN = 16;

/** Jobs that wait for a render process. Single requests go first. */
export class FairQueue<Job> {
  private readonly singles: Job[] = [];
  private readonly bulk: Job[] = [];
  private streak = 0;

  get size(): number {
    return this.singles.length + this.bulk.length;
  }

  get waitingSingles(): number {
    return this.singles.length;
  }

  push(job: Job, isBulk: boolean): void {
    (isBulk ? this.bulk : this.singles).push(job);
  }

  /** Takes out the jobs that `chosen` picks, and gives them. */
  remove(chosen: (job: Job) => boolean): Job[] {
    const removed: Job[] = [];
    for (const jobs of [this.singles, this.bulk]) {
      for (const job of jobs.splice(0)) (chosen(job) ? removed : jobs).push(job);
    }
    return removed;
  }

  pop(): Job | undefined {
    const single = this.bulk.length === 0 || (this.singles.length > 0 && this.streak < SINGLES_PER_TURN);
    this.streak = single && this.bulk.length > 0 ? this.streak + 1 : 0;
    return (single ? this.singles : this.bulk).shift();
  }
}
