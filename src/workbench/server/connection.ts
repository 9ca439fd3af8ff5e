import { computed, signal } from '@preact/signals';
import { type Problem, SalternClient, SalternError } from '../../client/index.js';
import { parseExact } from './exact.js';
import { toYaml } from './yaml.js';

/** Where the page was served, which may be under a proxy's path. */
export const BASE = new URL('.', location.href);

/** Swagger UI keeps its token under the same key. */
const TOKEN_KEY = `saltern ${BASE.pathname} token`;
const HEARTBEAT = 4000;

export const token = signal(sessionStorage.getItem(TOKEN_KEY) ?? '');
export const isGone = signal(false);
export const wantsToken = signal(false);
/** Every query asks again when this goes up. */
export const epoch = signal(0);

function clientFor(token: string): SalternClient {
  const codec = {
    type: 'application/yaml',
    encode: (body: object) => `${toYaml(body)}\n`,
    decode: parseExact,
  };
  return new SalternClient({ url: BASE, token, codec });
}

export const client = computed(() => clientFor(token.value));

export function keepToken(value: string): void {
  if (value) sessionStorage.setItem(TOKEN_KEY, value);
  else sessionStorage.removeItem(TOKEN_KEY);
  token.value = value;
}

/** What is wrong with a token, if the workbench cannot work with it. */
export async function faultOfToken(candidate: string): Promise<string | undefined> {
  if (!/^[!-~]+$/.test(candidate)) return 'A token has no spaces or accents. Paste the token alone.';
  try {
    await clientFor(candidate).platforms();
    return undefined;
  } catch (error) {
    const problem = problemOf(error);
    if (problem?.code === 'unauthorized') return 'The server does not know this token.';
    if (problem?.code === 'forbidden')
      return 'This token lacks the scope “render”, which the workbench needs.';
    return problem?.detail ?? 'The server does not answer.';
  }
}

/** Nothing if the reply was not the server's, as when it is down behind a proxy. */
export function problemOf(error: unknown): Problem | undefined {
  if (!(error instanceof SalternError)) return undefined;
  return error.code === 'bad_gateway' && (error.status >= 500 || error.status === 0)
    ? undefined
    : error.problem;
}

export async function probe(): Promise<void> {
  const answers = await client.value.healthz({ signal: AbortSignal.timeout(2 * HEARTBEAT) }).then(
    () => true,
    () => false,
  );
  if (answers && isGone.value) epoch.value++;
  isGone.value = !answers;
}

setInterval(() => document.hidden || probe(), HEARTBEAT);
// The roots may have been changed in another window.
addEventListener('focus', () => epoch.value++);
