/** Hides what came from a hidden value, in the values of a watched file. */
import type { Fault } from '../../../base/fault.js';
import { withLimits } from '../../../base/limits.js';
import { leavesOf } from '../../../salt/data/masking/leaves.js';
import { hidden, type Mark, merged, unnamed } from '../../../salt/data/masking/marks.js';
import { Lookout, type Origins } from '../../../salt/data/masking/origins.js';
import { Sources } from '../../../salt/data/masking/sources.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import type { Session } from '../../../salt/session/session.js';
import type { Scene, Sights } from './sights.js';
import type { Veil } from './sketch.js';

type MarksOf = (text: string) => readonly Mark[];

export class Veils {
  private readonly made = new Map<Scene, Veil>();
  private readonly lookout: Lookout | undefined;
  /** Whether an expression of the pillar file met a secret. */
  private readonly hasMetSecret: boolean;
  /** The pillar files that failed. Their keys are not known, so any value that they load may be a secret. */
  private readonly failed: ReadonlySet<string>;
  private origins: Origins | undefined;

  /** The session's renders must have ended. */
  constructor(
    private readonly session: Session,
    private readonly sights: Sights,
    faults: readonly Fault[],
  ) {
    const { secrets, maskLevel, site } = session;
    const met = site.samplePillar ? [] : [...sights.secrets.values(maskLevel)];
    const values = new Set([...secrets.values(maskLevel), ...met]);
    const isMasked = sights.root === 'pillar' && maskLevel !== 'none' && !site.samplePillar;
    this.failed = new Set(faults.flatMap(({ place }) => (isMasked && place?.inPillar ? place.file : [])));
    this.lookout = values.size + this.failed.size > 0 ? new Lookout(values) : undefined;
    this.hasMetSecret = met.length > 0;
  }

  of(scene: Scene): Veil {
    const veil = this.made.get(scene) ?? this.make(scene);
    this.made.set(scene, veil);
    return veil;
  }

  private make(scene: Scene): Veil {
    const { session, sights, lookout } = this;
    if (session.maskLevel !== 'none' && session.secrets.listsFile(sights.file))
      return (text) => hidden(text, whole(text));
    if (!lookout) return (text) => text;
    const inPillar = sights.root === 'pillar';
    const marksOf = inPillar ? this.inPillar(scene, lookout) : this.inStates(scene, lookout);
    return (text, isInside) => {
      if (text === '') return text;
      // A render knows a value only by its text, and may never have read this part.
      if ((isInside || inPillar) && lookout.isHidden(text)) return hidden(text, whole(text));
      return hidden(
        text,
        withLimits(session.site.limits, () => marksOf(text)),
      );
    };
  }

  private inStates({ render }: Scene, lookout: Lookout): MarksOf {
    this.origins ??= this.session.origins(lookout);
    const { origins } = this;
    return (text) => origins.inRender(text, render);
  }

  /** No Ledger follows a pillar's render. Where one met a secret, only what its files and the grains account for is shown. */
  private inPillar({ job }: Scene, lookout: Lookout): MarksOf {
    const { journal, grains } = this.session;
    const loaded = journal.pillarLoads.filter(({ by }) => !by || by.path === job.file.path);
    const all = [{ file: job.file, isListed: false }, ...loaded];
    const hasFailed = all.some(({ file }) => this.failed.has(file.path));
    const files = all.map(({ file, isListed }) => {
      const text = textOrNothing(file);
      const isHidden = isListed || (hasFailed && file.path !== this.sights.file);
      return { text, marks: isHidden ? whole(text) : merged(lookout.looks(text).map(unnamed)) };
    });
    const open = [job.file.path, job.saltenv, ...leavesOf([grains])].map((text) => ({ text, marks: [] }));
    const sources = new Sources([...files, ...open]);
    const isStrict = this.hasMetSecret || sources.hasHidden || journal.secretsFetched > 0;
    return (text) => {
      const { marks, unexplained } = sources.accountFor(text, lookout.looks);
      return isStrict ? [...marks, ...unexplained] : marks;
    };
  }
}

function whole(text: string): Mark[] {
  return [unnamed([0, text.length])];
}
