import { type Message, term } from '../../base/message.js';
import { type ModuleKind, splitName, type Tables } from './tables.js';

const KINDS = ['modules', 'states'] as const;

const namesByRelease = new Map<Tables, Set<string>>();

/** Whether a module, a function or a state's argument of this release is called so, alone or as `module.function`. */
export function isSaltName(tables: Tables, name: string): boolean {
  const [module, fun] = splitName(name);
  if (fun !== '') return KINDS.some((kind) => tables.functionsOf(kind, module)?.includes(fun));
  if (!namesByRelease.has(tables)) namesByRelease.set(tables, namesOf(tables));
  return (namesByRelease.get(tables) as Set<string>).has(name);
}

function namesOf(tables: Tables): Set<string> {
  const names = new Set(tables.keywords);
  for (const kind of KINDS) {
    for (const module of tables[kind].keys()) {
      for (const fun of tables.functionsOf(kind, module) ?? []) names.add(module).add(fun);
    }
  }
  for (const { functions, extras = [] } of tables.states.values()) {
    const signatures = Object.values(functions).flat().join(',');
    for (const name of [...extras, ...(signatures.match(/(?<=^|,)\w+/g) ?? [])]) names.add(name);
  }
  return names;
}

/** A function's name for a message. Salt's own are no secret, but a template can make any other from the pillar. */
export function functionName(tables: Tables, name: string, kind: ModuleKind = 'modules'): Message | string {
  return tables.has(kind, name) ? term(name) : name;
}
