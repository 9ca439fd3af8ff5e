import type { Problem, ProblemCode } from './generated/types.js';

/** A failure that the server, or a proxy before it, answered with. Branch on `code`. */
export class SalternError extends Error {
  override readonly name = 'SalternError';
  readonly code: ProblemCode;
  readonly status: number;

  constructor(readonly problem: Problem) {
    const { file, line, column, detail, excerpt } = problem;
    const place = [file, line, column].filter((part) => part !== undefined).join(':');
    super(`${place && `${place}: `}${detail}${excerpt ? `\n${excerpt}` : ''}`);
    this.code = problem.code;
    this.status = problem.status;
  }
}

/** The code is `bad_gateway` if the reply is not one of saltern's problems. */
export async function errorOf(response: Response, decode: (json: string) => unknown): Promise<SalternError> {
  if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
    return new SalternError(decode(await response.text()) as Problem);
  }
  await response.body?.cancel();
  const { status, statusText: title } = response;
  const detail = `the reply, ${status} ${title}, is not saltern's: check the URL and any proxy before it`;
  return new SalternError({ status, title, code: 'bad_gateway', detail });
}
