import { MASKED } from './marks.js';

/** The pillar's paths as a label shows them. A key can be a hidden value too, as a user's name often is. */
export class ShownKeys {
  /** A dict's entries are mostly read one after another. */
  private latest: { above: string; shown: string } | undefined;

  constructor(private readonly isHidden: (step: string) => boolean) {}

  of(path: string): string {
    const cut = path.lastIndexOf(':') + 1;
    const [above, step] = [path.slice(0, cut), path.slice(cut)];
    const shown = !/^\d+$/.test(step) && this.isHidden(step) ? MASKED : step.replace(/\s/g, ' ');
    if (cut === 0) return shown;
    if (this.latest?.above !== above) this.latest = { above, shown: this.of(above.slice(0, -1)) };
    return `${this.latest.shown}:${shown}`;
  }
}
