/** What may come next in the declaration of a state. */
import { isRequisite } from '../../../salt/analysis/forced/links.js';
import { type Entry, headOf } from '../../../salt/analysis/reading/skeleton.js';
import { splitName } from '../../../salt/releases/tables.js';
import { argumentsOf, defaultOf, functionsIn, functionsOf, modulesOf } from './functions.js';
import { type Candidate, named, type Offer } from './item.js';
import { type Store, stepsOf, storesOf } from './members.js';
import { SCHEME, slsNamesAfter } from './paths.js';
import type { Spot } from './spot.js';
import { targetsOf } from './targets.js';

const FLAGS = /^(failhard|parallel|reload_\w+)$/;
const STORES = new Map<string, Store>([
  ['contents_pillar', 'pillar'],
  ['dataset_pillar', 'pillar'],
  ['contents_grains', 'grains'],
]);

export function inStates(spot: Spot): Offer | undefined {
  const { draft, entry, pastKey, start } = spot;
  const offer = (candidates: Candidate[]): Offer => ({ start, candidates });
  const section = spot.above[0]?.key?.text;
  if (section === 'exclude')
    return pastKey === undefined ? offer(asKeys(spot, named(['sls', 'id'], 'keyword'))) : targets(spot);
  const [id, call, argument, ...deeper] = spot.above.slice(section === 'extend' ? 1 : 0);
  if (!id && pastKey !== undefined) return offer(functionsOf(draft, 'states'));
  if (!id) return section === 'extend' ? offer(targetsOf(draft, spot.read, entry)) : offer(sections(spot));
  if (!call) return pastKey === undefined && !entry.isItem ? offer(functionsOf(draft, 'states')) : undefined;
  if (!argument) {
    if (!entry.isItem) return undefined;
    return pastKey === undefined ? offer(argumentsFor(spot, call)) : values(spot, call, pastKey);
  }
  const name = argument.key?.text ?? '';
  if (!entry.isItem || deeper.length > 0) return undefined;
  if (isRequisite(name)) return targets(spot);
  if (callOf(call) === 'module.run' && name.includes('.'))
    return pastKey === undefined ? offer(asKeys(spot, argumentsOf(draft, 'modules', name))) : undefined;
  return pastKey === undefined ? values(spot, call, name) : undefined;
}

function sections({ read }: Spot): Candidate[] {
  const present = read.outline.skeleton.entries.map(({ key }) => key?.text);
  const missing = ['include', 'extend', 'exclude'].filter((name) => !present.includes(name));
  return missing.map((label) => ({ label, kind: 'keyword', insert: `${label}:` }));
}

/** With the colon, unless the line has one. */
function asKeys({ entry }: Spot, candidates: readonly Candidate[]): Candidate[] {
  return candidates.map((candidate) =>
    entry.key ? candidate : { ...candidate, insert: `${candidate.label}: ` },
  );
}

/** `module.function`, also where the function is an item under its module. Only the module if there is none yet. */
function callOf(call: Entry, except?: Entry): string {
  const { text } = headOf(call);
  const fun = call.children.find((entry) => entry.isItem && !entry.key && entry !== except)?.value.text;
  return text.includes('.') || fun === undefined ? text : `${text}.${fun}`;
}

function argumentsFor(spot: Spot, call: Entry): Candidate[] {
  const { draft, entry } = spot;
  const name = callOf(call, entry);
  const given = call.children.filter((other) => other !== entry).map(({ key }) => key?.text);
  const open = argumentsOf(draft, 'states', name).filter(({ label }) => !given.includes(label));
  const [module, fun] = splitName(name);
  if (fun === '') return [...functionsIn(draft, 'states', module), ...asKeys(spot, open)];
  return asKeys(spot, name === 'module.run' ? [...open, ...functionsOf(draft, 'modules')] : open);
}

function values(spot: Spot, call: Entry, argument: string): Offer | undefined {
  const { draft, typed, written, start, cursor } = spot;
  const name = callOf(call);
  const store = STORES.get(argument);
  if (store) return stepsOf(draft, storesOf(draft, [store]), typed, cursor - typed.length);
  if (argument === 'sls') return slsNamesAfter(draft, typed, written, cursor);
  if (argument === 'source') return { start, candidates: named([SCHEME], 'folder') };
  if (argument === 'saltenv') return { start, candidates: named(draft.session.saltenvs(), 'value') };
  if (argument === 'name' && name === 'module.run')
    return { start, candidates: functionsOf(draft, 'modules') };
  if (argument === 'template') return { start, candidates: named(['jinja', 'mako', 'py'], 'value') };
  const isFlag =
    FLAGS.test(argument) || /^(True|False)$/.test(defaultOf(draft, 'states', name, argument) ?? '');
  return isFlag ? { start, candidates: named(['True', 'False'], 'value') } : undefined;
}

/** An item of a requisite or of `exclude`. Before a colon, each state comes whole, as in `pkg: nginx`. */
function targets(spot: Spot): Offer {
  const { draft, read, above, entry, pastKey, typed, written, start, cursor } = spot;
  if (pastKey === 'sls') return slsNamesAfter(draft, typed, written, cursor);
  if (entry.key && pastKey === undefined)
    return { start, candidates: named(['sls', 'id', ...modulesOf(draft, 'states')], 'module') };
  const all = targetsOf(draft, read, above[0]);
  if (pastKey !== undefined)
    return { start, candidates: all.filter(({ module }) => [module, 'id'].includes(pastKey)) };
  const whole = all.map((target) => ({ ...target, label: `${target.module}: ${target.label}` }));
  const used = ['sls', ...all.map(({ module }) => module)];
  return { start, candidates: [...whole, ...asKeys(spot, named(used, 'module'))] };
}
