/** What a minion may do once the states are compiled: by `module.run`, a slot, its schedule, or `salt-call` in a script. */
import { LRUCache } from 'lru-cache';
import { textsOf } from './named.js';
import type { PlannedFile, PlannedState } from './planned.js';
import type { Side } from './side.js';

export interface Later {
  /** The words by which it may reach a module or a file. */
  readonly text: string;
  /** Whether it applies an SLS by name. Nothing here tells which files that one uses in turn. */
  readonly appliesStates: boolean;
}

/** These run functions or other states by name. */
const CALLERS = /^(module|schedule|salt|loop|beacon|config)$/;
const CALL_IN_TEXT = /__slot__|\bsalt-call\b/;
const COMMENT = /^\s*#/;
/** With no name after it, `state.apply` is the highstate, which is compared. */
const APPLIES = /\bstate\.(sls(_id)?\b|apply([ \t]+-\S+)*[ \t]+['"]?[a-z$<][^\s=]*(?!\S))/i;
const NAMES_OF_ARGUMENTS = /^(mods\b|(job_)?args$)/;

/** By hash. Most minions have the same plain copies, and some of those are large. */
const callsOfCopies = new LRUCache<string, readonly string[]>({ max: 10_000 });

export function laterOf(sides: readonly Side[]): Later {
  const texts: string[] = [];
  let appliesStates = false;
  for (const { states, settings = [], unseen } of new Set(sides)) {
    texts.push(...(unseen?.calls ?? []));
    for (const state of [...states, ...settings]) {
      const own = callsIn(state);
      appliesStates ||= givesNamesToApply(state, own);
      for (const text of own) texts.push(text);
    }
  }
  const text = texts.join('\n');
  return { text, appliesStates: appliesStates || APPLIES.test(text) };
}

function givesNamesToApply({ module }: PlannedState, texts: readonly string[]): boolean {
  if (!texts.includes('state.apply')) return false;
  return module === 'module' || texts.some((text) => NAMES_OF_ARGUMENTS.test(text));
}

function callsIn({ module, args, files }: PlannedState): string[] {
  const texts: string[] = [];
  args.each((value, key) => {
    const isCall = CALLERS.test(module) || key === 'unless' || key === 'onlyif';
    // A slot has `:salt:` in it.
    for (const text of isCall ? textsOf([key, value]) : textsOf(value, 'salt'))
      if (isCall || CALL_IN_TEXT.test(text)) texts.push(text);
  });
  for (const file of files) {
    // A list of pip's requirements can name another beside it.
    if (module === 'pip' || module === 'virtualenv') texts.push(file.text?.() ?? '');
    else texts.push(...callsInFile(file));
  }
  return texts;
}

/** The lines that run `salt-call`, as those of a script or a crontab may. */
function callsInFile({ text, hash, copied }: PlannedFile): readonly string[] {
  const known = copied && hash ? callsOfCopies.get(hash) : undefined;
  if (known) return known;
  const whole = text?.() ?? '';
  const lines = whole.includes('salt-call') ? whole.replaceAll('\\\n', ' ').split('\n') : [];
  const calls = lines.filter((line) => CALL_IN_TEXT.test(line) && !COMMENT.test(line));
  if (copied && hash) callsOfCopies.set(hash, calls);
  return calls;
}
