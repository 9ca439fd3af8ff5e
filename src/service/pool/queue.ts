import type { Task, TaskQueue } from 'workerpool/types/types.js';

/** Bulk work gets one turn after this many single requests, so that neither can starve the other. */
const SINGLES_PER_TURN = 16;

/** Tasks that wait for a render process. Single requests go first. */
export class FairQueue implements TaskQueue {
  private singles: Task[] = [];
  private bulk: Task[] = [];
  private streak = 0;

  get waitingSingles(): number {
    return this.singles.length;
  }

  push(task: Task): void {
    (task.method === 'some' ? this.bulk : this.singles).push(task);
  }

  pop(): Task | undefined {
    const single = this.bulk.length === 0 || (this.singles.length > 0 && this.streak < SINGLES_PER_TURN);
    this.streak = single && this.bulk.length > 0 ? this.streak + 1 : 0;
    return (single ? this.singles : this.bulk).shift();
  }

  size(): number {
    return this.singles.length + this.bulk.length;
  }

  contains(task: Task): boolean {
    return this.singles.includes(task) || this.bulk.includes(task);
  }

  clear(): void {
    this.singles = [];
    this.bulk = [];
  }
}
