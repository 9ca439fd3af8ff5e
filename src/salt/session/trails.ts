/**
 * Repeats those renders of a request whose results are about to be shown, each with a Ledger. A render that nobody
 * looks at is never repeated, and a repeated one is kept by the file cache's rule.
 */
import { Fault, limitIfOverflow } from '../../base/fault.js';
import { withLimits } from '../../base/limits.js';
import { type Look, tell, unwatched, watching } from '../../semantics/values/watch.js';
import { slsJob } from '../context/jobs.js';
import type { Job, Render } from '../context/renderer.js';
import { reuse } from '../context/reuse.js';
import { markedStates } from '../data/masking/entries.js';
import { leavesOf } from '../data/masking/leaves.js';
import { Ledger, type Surroundings } from '../data/masking/ledger.js';
import type { Mark } from '../data/masking/marks.js';
import type { Span } from '../data/masking/needles.js';
import type { Lookout } from '../data/masking/origins.js';
import { type Made, Trail } from '../data/masking/trail.js';
import { inlineFile } from '../files/overlay.js';
import { findSls, type SlsName } from '../files/sls.js';
import { WatchedTree } from '../files/watched-tree.js';
import { PATH_VARIABLE_NAMES } from '../releases/variables.js';
import { pipeOf, USUAL_PIPE } from '../renderers/pipe.js';
import { FollowedScope, type Positions, type Start } from './followed.js';

const LOOKS: Look<Asked> = { observe: (asked, text) => JSON.stringify(asked.looks(text as string)) };
const IS_HIDDEN: Look<Asked> = { observe: (asked, text) => asked.isHidden(text as string) };
const GIVEN: Look<Asked> = { observe: (asked, text) => JSON.stringify(asked.given(text as string)) };
const LEFT: Look<Asked> = { observe: (asked, text) => JSON.stringify(asked.left(text as string)) };

/** A render's Surroundings. They tell the cache of each question, so a kept Trail serves only where the answers hold. */
class Asked implements Surroundings {
  constructor(
    private readonly lookout: Lookout,
    private readonly marksOfLeft: Surroundings['left'],
    private readonly marksOfGiven: Surroundings['given'] = () => undefined,
  ) {}

  readonly looks = this.spansIn.bind(this);

  private spansIn(text: string): readonly Span[] {
    tell(this, LOOKS, text);
    return this.lookout.looks(text);
  }

  isHidden(text: string): boolean {
    tell(this, IS_HIDDEN, text);
    return this.lookout.isHidden(text);
  }

  given(text: string): readonly Mark[] | undefined {
    tell(this, GIVEN, text);
    return unwatched(() => this.marksOfGiven(text));
  }

  left(text: string): readonly Mark[] | undefined {
    tell(this, LEFT, text);
    return this.marksOfLeft(text);
  }
}

export class Trails {
  private readonly made = new Map<object | string, Trail | undefined>();
  private readonly positions: Positions = new Map();
  /** The repeated renders share one pillar, as the real ones did. So each must know what those before it computed. */
  private readonly computed = new Map<string, readonly Mark[]>();
  private readonly unread: Trail[] = [];
  /** The states of one SLS are shown one after another. */
  private latest: (SlsName & { trail: Trail | undefined }) | undefined;
  private started: Start | undefined;

  /** `start` gives the request afresh, since templates change what they are given. */
  constructor(
    /** Those that ran. A kept highstate leaves its SLS files out. */
    readonly renders: readonly Render[],
    private readonly start: () => Start,
    private readonly lookout: Lookout,
  ) {}

  ofSls({ saltenv, sls }: SlsName): Trail | undefined {
    if (this.latest?.sls === sls && this.latest.saltenv === saltenv) return this.latest.trail;
    const trail = this.once(`${saltenv}\0${sls}`, () => {
      const context = this.scope(new Ledger(new Asked(this.lookout, this.left)));
      const tree = context.tree(saltenv);
      const file = tree && findSls(tree, sls);
      return file && this.ofJob(slsJob(context, { saltenv, sls, file }), undefined, () => undefined);
    });
    this.latest = { saltenv, sls, trail };
    return trail;
  }

  /** `marksOfGiven` is asked about what a state gave its template. */
  ofRender(render: Render, marksOfGiven: (text: string) => readonly Mark[]): Trail {
    const { job, pipe } = render;
    let given: Set<string> | undefined;
    const ofGiven = (text: string): readonly Mark[] | undefined => {
      given ??= leavesOf([...job.variables.values(), job.file.text()]);
      return job.chunk && given.has(text) ? marksOfGiven(text) : undefined;
    };
    return this.once(render, () => this.ofJob(job, pipe, ofGiven)) as Trail;
  }

  /** Of reading all the pillar and the grains. */
  ofData(): Trail {
    return this.once('', () => {
      const context = this.scope(new Ledger(new Asked(this.lookout, this.left)));
      return this.follow(context, () => {
        for (const text of leavesOf([context.pillar, context.grains])) context.ledger.marksOf(text);
        return {};
      });
    }) as Trail;
  }

  private once(key: object | string, make: () => Trail | undefined): Trail | undefined {
    if (this.made.has(key)) return this.made.get(key);
    const trail = make();
    this.made.set(key, trail);
    if (trail) this.unread.push(trail);
    return trail;
  }

  private readonly left = this.marksLeftOn.bind(this);

  private marksLeftOn(text: string): readonly Mark[] | undefined {
    for (const trail of this.unread.splice(0))
      for (const piece of trail.computed) this.computed.set(piece.text, piece.marks);
    return this.computed.get(text);
  }

  private scope(ledger: Ledger): FollowedScope {
    this.started ??= this.start();
    return new FollowedScope(this.started, ledger, this.positions);
  }

  /** Without a `pipe` the job is an SLS, whose shebang says how it renders. */
  private ofJob(given: Job, pipe: string | undefined, ofGiven: Surroundings['given']): Trail {
    const asked = new Asked(this.lookout, this.left, ofGiven);
    const context = this.scope(new Ledger(asked));
    const job = { ...given, tree: new WatchedTree(given.tree) };
    const run = (): Trail =>
      this.follow(context, () => {
        introduce(job, context.ledger);
        if ((pipe ?? pipeOf(context, job.file.text())) === USUAL_PIPE) return asUsual(context, job);
        return pipe === undefined ? context.compileTemplate(job) : context.render(job, pipe);
      });
    const { site, request } = (this.started as Start).shared;
    const { file, saltenv, variables, keywords, chunk, context: own } = job;
    if (!site.store || !request.cache) return run();
    const kind = `${+!!chunk}${+!!keywords}${+!!own}`;
    return reuse<Trail>(context, site.store, {
      key: ['trail', context.situation, kind, file.hash, file.path, saltenv, pipe].join('\0'),
      roots: [job.tree, asked, variables, keywords ?? variables, own ?? variables],
      run: () => ({ values: [], rest: run() }),
      sizeOf: (_, trail) => trail.size(),
    }).rest;
  }

  /** A render that fails leaves the Trail of what it did until then. */
  private follow(context: FollowedScope, render: () => Made): Trail {
    const { site } = (this.started as Start).shared;
    const work = (): Trail => {
      let made: Made = {};
      try {
        made = withLimits(site.limits, render);
      } catch (error) {
        if (!(limitIfOverflow(error) instanceof Fault)) throw error;
        context.effect('stateful');
      }
      return new Trail(context.ledger, made);
    };
    return watching(context, () => (site.python ? site.python.during(work) : work()));
  }
}

/** Jinja, and then YAML, which needs no trace if it is of the common kind. */
function asUsual(context: FollowedScope, job: Job): Made {
  const { text = '' } = context.render(job, 'jinja');
  const states = markedStates({ text, marks: context.ledger.marksOf(text) });
  return states ? { states } : context.render({ ...job, file: inlineFile(job.file.path, text) }, 'yaml');
}

/** A job's paths are public, and the request's `context` is from outside. What a state gives it is asked for later. */
function introduce({ file, variables, chunk, context }: Job, ledger: Ledger): void {
  const paths = chunk
    ? []
    : ['saltenv', 'sls', ...PATH_VARIABLE_NAMES].map((name) => variables.get(name) ?? null);
  ledger.file([file.path, ...leavesOf([...variables.keys(), ...paths])].join('\n'));
  for (const text of leavesOf([context ?? null])) ledger.read(text);
  if (!chunk) ledger.file(file.text());
}
