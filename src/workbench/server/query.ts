import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import type { Problem, SalternClient } from '../../client/index.js';
import { BASE, client, epoch, isGone, problemOf, token, wantsToken } from './connection.js';
import { toYaml } from './yaml.js';

export interface Result<R> {
  /** With a `problem`, this is the last good reply about the same subject. */
  readonly reply?: R;
  readonly problem?: Problem;
  readonly isBusy: boolean;
}

export interface Query<R> {
  readonly result: ReadonlySignal<Result<R>>;
  /** The request as a shell command. The token stays out of it. */
  curl(): string | undefined;
}

interface Definition<Q, R> {
  readonly route: string;
  /** Reads signals, and the query follows them. Nothing: there is nothing to ask now. */
  request(): Q | undefined;
  send(client: SalternClient, request: Q, options: { signal: AbortSignal }): Promise<R>;
  /** What the request is about. A reply is shown until the next one comes, unless this changes. */
  subject?(): string;
  /** Milliseconds to wait for more typing. */
  readonly pause?: number;
}

export function query<Q extends object, R>({
  route,
  request,
  send,
  subject,
  pause = 0,
}: Definition<Q, R>): Query<R> {
  const result = signal<Result<R>>({ isBusy: false });
  const asked = computed(request);
  // As text, so that an equal request is not sent again.
  const body = computed(() => asked.value && toYaml(asked.value));
  const about = computed(() => `${token.value} ${subject?.()}`);
  let lastAbout = '';

  effect(() => {
    const [, sender, isWanted, isSame] = [
      epoch.value,
      client.value,
      body.value !== undefined,
      lastAbout === about.value,
    ];
    lastAbout = about.value;
    result.value = { ...(isSame && isWanted && result.peek()), isBusy: isWanted };
    if (!isWanted) return;
    const controller = new AbortController();
    const { signal } = controller;
    const run = async (): Promise<void> => {
      try {
        const reply = await send(sender, untracked(() => asked.value) as Q, { signal });
        if (!signal.aborted) result.value = { reply, isBusy: false };
      } catch (error) {
        if (signal.aborted) return;
        const problem = problemOf(error);
        if (!problem) isGone.value = true;
        if (problem?.code === 'unauthorized') wantsToken.value = true;
        result.value = { reply: result.value.reply, problem: problem ?? result.value.problem, isBusy: false };
      }
    };
    const timer = setTimeout(run, isSame ? pause : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  });

  const curl = (): string | undefined =>
    body.value &&
    [
      `curl -sS '${new URL(route, BASE).href.replaceAll("'", '%27')}' \\`,
      ...(token.value ? ['  -H "Authorization: Bearer $SALTERN_TOKEN" \\'] : []),
      "  -H 'Content-Type: application/yaml' --data-binary @- <<'EOF'",
      body.value,
      'EOF',
    ].join('\n');
  return { result, curl };
}
