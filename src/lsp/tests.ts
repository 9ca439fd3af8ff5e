/** Runs the tests of a file, with all unsaved texts. */
import { Fault } from '../base/fault.js';
import { testProject } from '../project/test/test.js';
import type { Feature } from './feature.js';
import { pathOfUri } from './positions.js';
import { COMMANDS, type TestResult } from './protocol.js';
import type { Server } from './server.js';

async function runTest(server: Server, uri: string, name: string | undefined): Promise<TestResult> {
  const [desk, path] = [await server.opening, pathOfUri(uri)];
  if (!desk || path === undefined) return { passed: false, output: 'the folder is not open' };
  const { scope: given, texts, mask } = desk.sitting;
  try {
    // A test brings its own minion and pillar, so the command's options for those do not count.
    const { files, pillarFiles } = await desk.view();
    const scope = { minionsFile: given.minionsFile, files, pillarFiles };
    const report = await testProject(desk.background, { scope, paths: [path], name, unsaved: texts, mask });
    return { passed: report.summary.failed === 0, output: server.command.wordTests(report) };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { place, message } = error;
    return { passed: false, output: place ? `${place.file}:${place.line}: ${message}` : message };
  }
}

async function runAndShow(server: Server, [uri, name]: unknown[]): Promise<TestResult> {
  const result = await runTest(server, String(uri), typeof name === 'string' ? name : undefined);
  server.show(result.passed ? 'Info' : 'Error', result.output);
  return result;
}

export const tests: Feature = {
  commands: { [COMMANDS.runTest]: runAndShow },
  register(server) {
    server.onRequest('saltern/runTest', ({ uri, name }) => runTest(server, uri, name ?? undefined));
  },
};
