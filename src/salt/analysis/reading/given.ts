/** The variables that Salt gives each kind of file. */
import type { RenderContext } from '../../context/render-context.js';
import { OTHER_VARIABLES, PATH_VARIABLE_NAMES } from '../../releases/variables.js';
import { GLOBALS } from '../../renderers/jinja/dialect.js';
import type { Role } from './roles.js';

/** A set of variables' names that may be known only in part. */
export class Names {
  readonly known = new Set<string>();
  /** Whether it may hold any other. */
  isOpen = false;

  has(name: string): boolean {
    return this.isOpen || this.known.has(name);
  }

  /** Says whether that changed it. */
  add(names: Iterable<string>): boolean {
    const { size } = this.known;
    for (const name of names) this.known.add(name);
    return this.known.size > size;
  }

  /** Says whether that changed it. */
  absorb({ known, isOpen }: Names): boolean {
    const opens = isOpen && !this.isOpen;
    this.isOpen ||= isOpen;
    return this.add(known) || opens;
  }
}

/** Where a path variable is set depends on the way to the file, so only a run says that one is missing. */
const EVERYWHERE = ['salt', 'grains', 'pillar', 'opts', 'proxy', 'self', ...PATH_VARIABLE_NAMES];

const BY_ROLE: Partial<Record<Role, readonly string[]>> = {
  state: ['rendered_sls'],
  orchestration: ['rendered_sls'],
  reactor: ['data', 'tag'],
  template: OTHER_VARIABLES.map(({ name }) => name),
};

/** The files of a `stack` often lie in the pillar roots, and end in `.sls`. */
const OF_STACK = ['stack', 'minion_id', '__salt__', '__grains__', '__opts__', '__stack__'];

export function givenTo({ site }: RenderContext, role: Role): string[] {
  const mayBeStack = role === 'pillar' && site.snapshot.extPillar.some(({ name }) => name === 'stack');
  return [...EVERYWHERE, ...GLOBALS.keys(), ...(BY_ROLE[role] ?? []), ...(mayBeStack ? OF_STACK : [])];
}
