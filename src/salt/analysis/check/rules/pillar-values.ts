/** What a state gets from the pillar as it runs, where that is not what its author meant. */
import { say, term } from '../../../../base/message.js';
import type { Value } from '../../../../semantics/values/object.js';
import { Unknown } from '../../../../semantics/values/types.js';
import type { RenderContext } from '../../../context/render-context.js';
import { mentions, textsIn } from '../../../data/texts.js';
import { traverse } from '../../../data/traverse.js';
import { BEGIN, ciphertextsIn, essenceOf } from '../../../renderers/ciphertexts.js';
import { parseSlot, picked } from '../../../states/slots.js';
import type { Finding } from '../findings.js';
import { CONDITIONS } from './guards.js';
import { type Deployed, type Rule, type Run, type State, textOfDeployed } from './run.js';
import { slotsOf } from './slots.js';

/** The states that call `pillar.get` without `unmask`, each with the argument that names the key. */
const READING = new Map([
  ['file.serialize', 'dataset_pillar'],
  ['file.decode', 'contents_pillar'],
]);

/** The pillar's value that the state's own function reads. Nothing if it reads none, or one that we do not know. */
function readBy(
  context: RenderContext,
  state: State,
): { key: string; path: string; value?: Value } | undefined {
  const key = READING.get(state.call);
  const path = key && state.text(key);
  if (!key || !path) return undefined;
  const value = traverse(context.pillar, path);
  return value instanceof Unknown || state.isUnseen(value) ? undefined : { key, path, value };
}

export const missingPillars: Rule = (state, { context }) => {
  const read = readBy(context, state);
  if (!read || (read.value ?? null) !== null) return [];
  const spot = { value: read.key };
  const detail = say`${term(read.key)} names '${read.path}', which is not set`;
  // `pillar.get` gives an empty text for a missing key, and file.serialize refuses only None.
  if (state.call !== 'file.serialize' || read.value !== undefined)
    return [state.errorIfRun('missing_source', spot, detail)];
  return [
    state.warning('missing_source', spot, say`${detail}, so Salt writes an empty text in place of the data`),
  ];
};

/** Outside templates, a release that masks the pillar gives asterisks for each of its texts. */
export const maskedPillars: Rule = (state, { context }) =>
  context.release.masksPillar ? [...maskedArgument(context, state), ...maskedSlots(context, state)] : [];

function hasText(value: Value | undefined): boolean {
  return textsIn(value ?? null).some((text) => text !== '');
}

function maskedArgument(context: RenderContext, state: State): Finding[] {
  const read = readBy(context, state);
  if (!read || !hasText(read.value)) return [];
  const instead = state.call === 'file.serialize' ? 'dataset' : 'encoded_data';
  const detail = say`Salt ${term(context.release.name)} masks ${term(read.key)}, so the state gets asterisks for each text: give the value as '${term(instead)}', with {{ salt['pillar.get']('${read.path}') | json }}`;
  return [state.error('masked_pillar', { value: read.key }, detail)];
}

function maskedSlots(context: RenderContext, state: State): Finding[] {
  return slotsOf(state).flatMap(([key, slot]) => {
    const call = state.isComputed(slot) ? undefined : parseSlot(slot);
    if (!call || call.kwargs.has('unmask') || !/^pillar\.(get|fetch|item|items|data)$/.test(call.fun))
      return [];
    const path = call.args[0] ?? call.kwargs.get('key');
    const found = path === undefined ? context.pillar : traverse(context.pillar, path);
    const fallback = call.kwargs.get('default') ?? call.args[1];
    const value = /get|fetch/.test(call.fun) ? picked(call, found ?? fallback ?? null) : found;
    if (!hasText(value)) return [];
    const where = CONDITIONS.includes(key) ? say`its ${term(key)}` : say`${key}`;
    const detail = say`Salt ${term(context.release.name)} masks ${term(call.fun)} in a slot, so ${where} gets asterisks for each text: add unmask=True, or read the value in Jinja`;
    return [state.error('masked_pillar', { value: key }, detail)];
  });
}

/** A state that names gpg, or a file of its kinds, may be meant to get the ciphertext. */
const HANDLES_PGP = /gpg|pgp|\.asc\b/i;

/** A PGP message that no renderer decrypted, and that a state then deploys. */
export const leftCiphertexts: Rule = (state, run) => {
  const key = keyOfCiphertext(state, run);
  if (key === undefined) return [];
  const name = state.text('name')?.replace(/-----BEGIN PGP[\s\S]*END PGP MESSAGE-----/, '');
  if (HANDLES_PGP.test(name ?? '')) return [];
  const detail = say`it gets a PGP message that was left in the pillar: put '#!yaml|gpg' on the very first line of that pillar file, or set decrypt_pillar`;
  return [state.warning('not_decrypted', { value: key }, detail)];
};

/** The argument by which the state gets one of the pillar's PGP messages. */
function keyOfCiphertext(state: State, { context, files }: Run): string | undefined {
  const holds = (value: Value = null): boolean =>
    mentions(value, BEGIN) && essencesIn(value).some((essence) => context.once(pillarEssences).has(essence));
  const argument = state.keys().find((name) => holds(state.get(name)));
  if (argument !== undefined) return argument;
  const read = readBy(context, state);
  if (holds(read?.value)) return read?.key;
  const deploys = (deployed: Deployed): boolean => {
    const { file, draft = '' } = deployed;
    const isInline = !file.templated && !file.file;
    return (isInline || draft.includes(BEGIN)) && holds(textOfDeployed(context, deployed));
  };
  if (!files.get(state.chunk)?.some(deploys)) return undefined;
  return state.isSet('contents_pillar') ? 'contents_pillar' : 'source';
}

function essencesIn(value: Value): string[] {
  return textsIn(value).flatMap((text) =>
    Array.from(ciphertextsIn(text), ({ ciphertext }) => essenceOf(ciphertext)),
  );
}

const pillarEssences = (context: RenderContext): ReadonlySet<string> => new Set(essencesIn(context.pillar));
