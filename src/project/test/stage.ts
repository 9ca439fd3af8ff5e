import { LRUCache } from 'lru-cache';
import type { MaskLevel } from '../../base/mask-level.js';
import type { Reach } from '../../salt/context/reached.js';
import { textsIn } from '../../salt/data/masking/secrets.js';
import type { ListedMinion } from '../../salt/files/inventory.js';
import { overlaid, readOverlay } from '../../salt/files/overlay.js';
import type { Site } from '../../salt/files/site.js';
import { asListed, bareId } from '../../salt/fleet/listed.js';
import { type Outcome, perform } from '../../salt/operations/perform.js';
import { USUAL_PLATFORM } from '../../salt/releases/platforms.js';
import type { Session } from '../../salt/session/session.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { unpack } from '../../service/pack.js';
import { checkRequest } from '../../service/request.js';
import { lacksSystem } from '../discover/fleet.js';
import type { Workspace } from '../workspace.js';
import type { Case, PillarTree } from './case.js';

const FIXED = { now: '2025-01-01T00:00:00Z', seed: 0 };

/** What is kept of a pillar is bound to its snapshot, so the cases of one tree must get the same one. */
const sites = new LRUCache<string, Site>({ max: 64 });

/** The minion of a case, and the site that it sees. */
export class Stage {
  readonly request: Dict;
  private readonly site: Site;
  /** The values of the pillar that the case spells out. */
  private readonly given: ReadonlySet<string>;

  /** Fails with a Fault if the case's fields are no request. */
  constructor(
    workspace: Workspace,
    private readonly item: Case,
    private readonly mask: MaskLevel | undefined,
  ) {
    const own = unpack(item.fields) as Dict;
    const fields = Dict.of(FIXED).update(workspace.request(own));
    const minion = listedFor(workspace, item, fields);
    this.request = minion ? asListed(minion, fields) : fields;
    if (lacksSystem(this.request, false)) this.request.set('platform', USUAL_PLATFORM);
    if (item.pillarTree && !own.has('pillar')) this.request.delete('pillar');
    checkRequest('check', this.request);
    this.site = item.pillarTree ? siteWith(workspace, item.pillarTree) : workspace.site;
    this.given = textsIn([own.get('pillar') ?? null, own.get('pillar_override') ?? null]);
  }

  /** Gives `run` a fresh session. `reach` is told of the arms that are entered. */
  perform<T>(run: (session: Session) => T, reach?: Reach): Outcome<T> {
    const work = {
      read: () => undefined,
      mode: () => 'check' as const,
      maskLevel: () => this.mask ?? this.site.mask,
      run: (session: Session): T => {
        session.secrets.disclose(this.isOwn());
        try {
          return run(session);
        } finally {
          reach?.add(session.journal.reached);
        }
      },
    };
    const { site, item } = this;
    const performed = (): Outcome<T> => perform(work, () => deepCopy(this.request) as Dict, site);
    return item.isOfMatrix && site.store ? site.store.beforeRepeats(performed) : performed();
  }

  /** Tells the values that the test gave from those that it only met. */
  private isOwn(): (text: string) => boolean {
    const { given, item, request } = this;
    if (!item.pillarTree || item.pillarTree.isSecret) return (text) => given.has(text);
    const ofInventory = textsIn(request.get('pillar_override') ?? null);
    return (text) => given.has(text) || !ofInventory.has(text);
  }
}

function listedFor(workspace: Workspace, item: Case, fields: Dict): ListedMinion | undefined {
  const id = item.minion ?? bareId(fields);
  return id === undefined ? undefined : workspace.inventory?.require(id);
}

function siteWith({ site, view }: Workspace, { files }: PillarTree): Site {
  const key = `${view.key} ${JSON.stringify(files)}`;
  const known = sites.get(key);
  if (known) return known;
  const overlay = readOverlay(Dict.from(Object.entries(files)), 'the pillar');
  const tree = overlaid(undefined, overlay);
  const pillarRoots = { names: () => ['base'], tree: () => tree };
  const made = { ...site, snapshot: { ...site.snapshot, pillarRoots, extPillar: [] } };
  sites.set(key, made);
  return made;
}
