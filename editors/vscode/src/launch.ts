/** Which program to start for a folder, and what it may do there. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Uri, workspace } from 'vscode';
import type { Executable } from 'vscode-languageclient/node';

/** A change of one of these needs a new server. */
export const LAUNCH_SETTINGS = ['saltern.path', 'saltern.arguments', 'saltern.python'];

const OWN_SERVER = join(__dirname, 'server/dist/cli/main.js');

export function executableFor(folder: Uri): Executable {
  // Even the user's own settings wait for trust, since a relative path in them leads into the workspace.
  // A file that was opened without a folder has never been asked about.
  const isTrusted = workspace.isTrusted && workspace.getWorkspaceFolder(folder) !== undefined;
  const settings = isTrusted ? workspace.getConfiguration('saltern', folder) : undefined;
  const python = settings?.get<boolean | string>('python') ?? false;
  const args = [
    'lsp',
    '--stdio',
    ...(settings?.get<string[]>('arguments') ?? []),
    `--python=${python === true ? hasPython() : python}`,
  ];
  const [cwd, command] = [folder.fsPath, settings?.get<string>('path')];
  if (command) return { command, args, options: { cwd } };
  // The editor's own program is a Node, so none needs to be installed.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return { command: process.execPath, args: [OWN_SERVER, ...args], options: { cwd, env } };
}

/** The server refuses to start if it is told to use a Python that is not there. */
function hasPython(): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, 'python3')));
}
