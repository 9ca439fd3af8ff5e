/**
 * `argv`, with a value for each bare `--python`. Only `--python=PROGRAM` names an interpreter, where Commander would
 * take whatever follows, also the SLS in `saltern states --python web`.
 */
export function withPythonValue(argv: readonly string[]): string[] {
  return argv.map((word) => (word === '--python' ? '--python=true' : word));
}
