/** The lines of a stream as they arrive. Leaving the loop cancels the stream. */
export async function* linesOf(body: NonNullable<Response['body']>): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() as string;
    yield* lines;
  }
  if (partial) yield partial;
}
