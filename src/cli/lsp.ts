import type { Command } from 'commander';
import { type FleetOptions, withOptions } from './options.js';

export function addLsp(program: Command): void {
  const command = program
    .command('lsp')
    .description('run the language server for an editor')
    .option('--stdio', 'talk over standard input and output, which is the only way')
    .option('--clientProcessId <pid>', 'end when this process does');
  withOptions(command).action(async (options: FleetOptions) => {
    const [{ startServer }, { scopeOf }, { choicesOf, sharedFields }, { reportLines }, colors] =
      await Promise.all([
        import('../lsp/start.js'),
        import('../project/view.js'),
        import('./inputs.js'),
        import('./test-report.js'),
        import('picocolors'),
      ]);
    startServer({
      flags: options,
      scope: scopeOf(sharedFields(options), choicesOf(options)),
      program: [process.argv[1], 'render-process'],
      version: program.version(),
      wordTests: (report) => reportLines(report, {}, colors.default.createColors(false)).join('\n'),
    });
  });
}
