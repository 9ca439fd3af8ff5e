import { Fault } from '../../base/fault.js';
import { withLimits } from '../../base/limits.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { str } from '../../semantics/operations/print.js';
import { deepCopy } from '../../semantics/values/copy.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { Answers } from '../context/answers.js';
import { Journal } from '../context/journal.js';
import { textWithNames } from '../context/placeholders.js';
import type { FunctionProvider, Mode, RenderContext } from '../context/render-context.js';
import { Mask } from '../data/mask.js';
import type { Lookout, Origins } from '../data/masking/origins.js';
import { Secrets } from '../data/masking/secrets.js';
import { Faults } from '../files/faults.js';
import { withSentFiles } from '../files/file-roots.js';
import type { ListedMinion } from '../files/inventory.js';
import type { Site } from '../files/site.js';
import type { SlsName } from '../files/sls.js';
import { withListed } from '../fleet/listed.js';
import { BUILT_IN } from '../functions/index.js';
import { minionPillar } from '../pillar/compile.js';
import { profileNamed } from '../releases/profiles.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';
import { watchedRelease } from '../releases/watched.js';
import { Chance } from './chance.js';
import { Fleets, type Outlook } from './fleet.js';
import type { Start } from './followed.js';
import { grainsOf, optsOf } from './identity.js';
import { withholding, without } from './kept-back.js';
import { knownTo } from './known.js';
import { TrailedOrigins } from './origins.js';
import { readMinionRequest, withConfiguredSaltenv } from './request.js';
import { siteFor } from './request-site.js';
import { Scope } from './scope.js';
import { TracedScope } from './traced.js';
import { Trails } from './trails.js';
import { noteUnknowns } from './unknowns.js';

const FLEETS = new Fleets((site, readRequest, mode, mine, work) => {
  const session = new Session(site, readRequest, mode, undefined, mine);
  return site.python ? site.python.during(() => work(session)) : work(session);
});

/** The minions of the inventory that a compound target means, by id. Fails with `bad_request` if we cannot tell. */
export function selectMinions(site: Site, target: string, outlook: Outlook): readonly ListedMinion[] {
  const { minions, doubt } = withLimits(site.limits, () => FLEETS.mineOf(site, outlook).select(target));
  if (doubt === undefined) return minions;
  throw new Fault('bad_request', `the target cannot be used: ${doubt}`);
}

/** One request, wired together: the context in which its states and files render. */
export class Session extends Scope {
  readonly secretFiles = false;
  readonly mask: Mask;
  private compiledPillar: Dict | undefined = undefined;

  /** `readRequest` gives a fresh copy each time, since templates change what they are given. */
  constructor(
    private readonly mounted: Site,
    readonly readRequest: () => Dict,
    mode: Mode,
    fields = readRequest(),
    mine: FunctionProvider = FLEETS.functions,
    readonly maskLevel: MaskLevel = 'all',
  ) {
    const given = readMinionRequest(withListed(fields, mounted), mounted.profile);
    const request = withConfiguredSaltenv(given, mounted);
    const profile = profileNamed(request.profile, request.grains?.get('saltversion'));
    const [release, withAdditions] = [
      watchedRelease(mounted.release ?? profile.release),
      profile.withAdditions,
    ];
    const journal = new Journal();
    const grains = grainsOf(request, release, journal);
    const id = grains.get('id') as string;
    const opts = withholding(optsOf(request, id, mounted, release), request.withheldOpts, journal);
    const site = siteFor(request, opts, mounted);
    noteUnknowns(fields, journal);
    const secrets = new Secrets(mounted.secrets ?? []);
    const { fileRoots } = site.snapshot;
    const answers = new Answers(request.answers, site);
    const chance = new Chance(request, journal);
    const functions = [without(BUILT_IN, request.overridden), mine];
    super(
      {
        site,
        request,
        // A plain render cannot carry an unknown value.
        mode: mode === 'plain' && journal.unknown ? 'traced' : mode,
        release,
        withAdditions,
        id,
        grains,
        answers,
        functions,
        journal,
        chance,
        secrets,
      },
      opts,
      request.files ? withSentFiles(fileRoots, request.saltenv ?? 'base', request.files) : fileRoots,
    );
    // A check looks for slips only in the keys of the grains and the pillar.
    if (mode !== 'check') this.trace?.follow('opts', this.opts);
    this.trace?.follow('grains', grains);
    this.opts.set('grains', grains);
    // A plain render has no tracer to ask about a grain that is not there, so the grains ask.
    if (grains instanceof GrainsWithStandIns && this.takesUnknowns && !this.trace) grains.asker = this;
    this.mask = new Mask(
      secrets,
      maskLevel,
      knownTo(this, textOf(fields.get('source'))),
      (lookout) => this.origins(lookout),
      this.store,
    );
    if (!request.pillar && !request.pillarOverride) return;
    secrets.addPillar(() => {
      const { pillar, pillarOverride } = readMinionRequest(withListed(readRequest(), site));
      return [pillar ?? null, pillarOverride ?? null];
    });
  }

  askForGrain(name: Value): void {
    if (this.journal.running) this.lacking('grains', name, true);
  }

  get secrets(): Secrets {
    return this.shared.secrets;
  }

  /** Tells where the results of this request came from. `run` names its SLS files, if the journal may lack some. */
  origins(lookout: Lookout, run?: () => readonly SlsName[]): Origins {
    const { renders } = this.journal;
    const rendered = (): SlsName[] =>
      renders.flatMap(({ job }) =>
        job.chunk ? [] : { saltenv: job.saltenv, sls: str(job.variables.get('sls') ?? '') },
      );
    const trails = new Trails(renders, () => this.start(), lookout);
    return new TrailedOrigins(trails, lookout, run ?? rendered, (output) => textWithNames(this, output));
  }

  /** A context in which this request's next renders are traced, and so can take unknown values. */
  traced(): RenderContext {
    return this.trace ? this : new TracedScope(this.shared, this.opts, this.fileRoots, this.pillar);
  }

  private start(): Start {
    const fresh = new Session(this.mounted, this.readRequest, this.mode);
    const compile = (): void => fresh.compilePillar(new Faults());
    const { python } = this.shared.site;
    if (python) python.during(compile);
    else compile();
    fresh.journal.unknown ??= this.journal.unknown;
    return { shared: fresh.shared, opts: fresh.opts, fileRoots: fresh.fileRoots, pillar: fresh.pillar };
  }

  get hasPillar(): boolean {
    return this.compiledPillar !== undefined;
  }

  /** Fails with every file's fault in `errors`. */
  get pillar(): Dict {
    if (this.compiledPillar) return this.compiledPillar;
    const faults = new Faults();
    const pillar = minionPillar(this, faults);
    faults.throwIfAny();
    return this.adopt(pillar);
  }

  compilePillar(faults: Faults): void {
    if (!this.compiledPillar) this.adopt(minionPillar(this, faults));
  }

  private adopt(pillar: Dict): Dict {
    this.trace?.follow('pillar', pillar);
    this.opts.set('pillar', pillar);
    this.compiledPillar = pillar;
    // An include's `key` can put a file's values under a key that looks secret.
    if (this.maskLevel === 'secrets' && this.trace && !this.site.samplePillar) {
      const kept = deepCopy(pillar);
      this.secrets.addPillar(() => kept);
    }
    return pillar;
  }
}
