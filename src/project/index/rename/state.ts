/** The edits for a state's ID. Salt takes the ID as the name of a state that has none, so such a state gets one. */
import { linesOf } from '../../../base/spans.js';
import type { ReadFile, Use } from '../../../salt/analysis/reading/index.js';
import { fits } from '../../../salt/analysis/reading/patterns.js';
import { extentOf, headOf } from '../../../salt/analysis/reading/skeleton.js';
import { statesIn, type WrittenState } from '../../../salt/analysis/reading/states.js';
import { isComputed, isOpen, meansState, spanOf } from '../model.js';
import { Refusal } from './change.js';
import type { Plan } from './plan.js';

/** What YAML reads as it stands, in quotes or not. */
const PLAIN = /^[\p{L}\p{N}_/.~$(](?:[^\n:#'"{}[\],\\]|:(?=\S))*(?<!\s)$/u;

/** Whether a state does the same under any name. */
export function ignoresName(module: string, args: readonly unknown[]): boolean {
  return (
    module === 'test' ||
    args.includes('names') ||
    (module === 'pkg' && (args.includes('pkgs') || args.includes('sources')))
  );
}

export function renameState(plan: Plan, old: string, name: string): void {
  const { uses } = plan.index;
  if (!PLAIN.test(name) || /^(include|extend|exclude)$/.test(name))
    throw new Refusal(`'${name}' cannot be an ID as it stands`);
  const all = [...uses, ...plan.seen.facts.map(({ fact }) => fact)];
  const taken = all.find(({ kind, patterns }) => kind === 'state' && patterns.includes(name));
  if (taken) throw new Refusal(`${taken.place.file}:${taken.place.line} declares '${name}' already`);
  const declared = uses.filter(({ kind, patterns }) => kind === 'state' && patterns.includes(old));
  const computed =
    declared.find(({ patterns }) => patterns.length > 1) ??
    all.find(
      ({ kind, patterns, place }) =>
        kind === 'state' &&
        patterns.includes(old) &&
        !declared.some((one) => one.place.file === place.file && one.place.line === place.line),
    );
  if (computed) throw new Refusal(`${computed.place.file}:${computed.place.line} computes this ID`);
  if (declared.length === 0) throw new Refusal(`no SLS spells out the ID '${old}'`);
  const applying = plan.mentions
    .of(old)
    .find(({ by }) => by.text.includes('sls_id') && !/\.(md|rst)$/.test(by.path));
  if (applying) throw new Refusal(`${applying.by.path} may apply it by its ID, with state.sls_id`);

  const stayNamed = declared.map((use) => {
    plan.edit(plan.index.spanOf(use), name);
    return keepName(plan, use, old);
  });
  const labels = declared.map(({ module }) => ({ module, name: old }));
  for (const use of uses.filter((one) => labels.some((label) => meansState(one, label)))) {
    const isGlob = !isComputed(use) && !use.patterns.includes(old);
    if (use.patterns.length === 1 && use.patterns[0] === old) plan.edit(plan.index.spanOf(use), name);
    else if (stayNamed.every(Boolean) && use.kind === 'requisite') continue;
    else if (isGlob) {
      if (!labels.some((label) => meansState(use, { ...label, name })))
        plan.refuse(use, 'has a glob that the new ID does not fit');
    } else if (!isOpen(use) && !hasOwnTarget(use, uses))
      plan.refuse(use, 'computes a requisite that can be this ID');
    else if (!plan.isReached(use)) plan.unproved.push(plan.index.spanOf(use));
  }
}

/** Whether its file computes an ID in the very same way, as a loop does. */
function hasOwnTarget({ read, patterns }: Use, uses: readonly Use[]): boolean {
  return uses.some(
    (one) =>
      one.kind === 'state' &&
      one.read === read &&
      isComputed(one) &&
      patterns.every((own) => fits(one.patterns[0], own)),
  );
}

/** Says whether the old ID stays the state's name, by which a requisite still finds it. */
function keepName(plan: Plan, { read, place, module }: Use, old: string): boolean {
  const state = statesIn(read.outline).find(
    (one) => one.module === module && read.place(one.id).line === place.line,
  );
  if (!state) return false;
  const args = state.call.children.map(({ key }) => key?.text);
  if (state.names.length > 0 || args.includes('name')) return state.names.some(({ text }) => text === old);
  if (ignoresName(state.module, args)) return false;
  const { source } = read.outline;
  const quote = /['"]/.test(source[state.id.start - 1] ?? '') ? source[state.id.start - 1] : '';
  const [from, to, text] = nameArgument(
    read,
    state,
    `- name: ${quote}${state.id.text.includes('\0') ? old : state.id.text}${quote}`,
  );
  const ending = read.file.text().includes('\r\n') ? '\r\n' : '\n';
  const [start, end] = [from, to].map((at) => spanOf(read.place({ start: at, end: at })).start);
  plan.edit({ ...spanOf(place), start, end }, text.replaceAll('\n', ending));
  return true;
}

/** The stretch to replace, and its new text. */
function nameArgument(
  read: ReadFile,
  { entry, call }: WrittenState,
  argument: string,
): [number, number, string] {
  const { source } = read.outline;
  const lines = linesOf(source);
  const indentOf = (at: number): string => /^ */.exec(lines.line(lines.positionOf(at).line))?.[0] ?? '';
  const { start, end } = headOf(call);
  const indent = indentOf(start);
  if (call === entry) {
    const colon = source.lastIndexOf(':', entry.value.start) + 1;
    return [colon, entry.value.end, `\n${indent}  ${entry.value.text}:\n${indent}    ${argument}`];
  }
  const first = call.children.find(({ isItem }) => isItem);
  const line = `\n${first ? indentOf(extentOf(first).start) : `${indent}  `}${argument}`;
  if (!call.key) return [end, end, `:${line}`];
  if (call.value.text === '[]') return [end, call.value.end, `:${line}`];
  if (call.value.text.startsWith('['))
    return [call.value.start + 1, call.value.start + 1, `{${argument.slice(2)}}, `];
  const lineEnd = `${source}\n`.indexOf('\n', end);
  return [lineEnd, lineEnd, line];
}
