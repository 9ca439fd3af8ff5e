import { LSPErrorCodes, ResponseError, type WorkspaceEdit } from 'vscode-languageserver';
import { groupBy } from '../base/groups.js';
import { lookAgain } from '../project/editor/disk.js';
import type { Change } from '../project/index/rename/change.js';
import { type Renamed, renamableAt, rename as renameSubject } from '../project/index/rename/rename.js';
import type { Feature } from './feature.js';
import type { Server } from './server.js';

const NO_ANSWER = { refused: 'the file is outside the roots, or the tree cannot be read' };

function refusal({ refused }: { refused: string }): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, `Cannot rename: ${refused}.`);
}

/** The versions are those that the edits were made for, so that an editor refuses them after further typing. */
function editOf(
  server: Server,
  { edits, move }: Change,
  versions: ReadonlyMap<string, number>,
): WorkspaceEdit {
  const byUri = [...groupBy(edits, (edit) => server.uriOf(edit))].map(([uri, own]) => {
    if (uri === undefined) throw refusal({ refused: `${own[0].file} uses it, and is not in this folder` });
    return [uri, own.map((edit) => ({ range: server.rangeIn(uri, edit), newText: edit.text }))] as const;
  });
  const { documentChanges, resourceOperations } = server.client.workspace?.workspaceEdit ?? {};
  if (move && !resourceOperations?.includes('rename'))
    throw refusal({ refused: 'this editor cannot move files' });
  if (!documentChanges && !move) return { changes: Object.fromEntries(byUri) };
  const texts = byUri.map(([uri, own]) => ({
    textDocument: { uri, version: versions.get(uri) ?? null },
    edits: own,
  }));
  if (!move) return { documentChanges: texts };
  const oldUri = server.uriOf({ root: move.root, file: move.from });
  if (oldUri === undefined) throw refusal({ refused: `${move.from} is not in this folder` });
  const upToRoot = '../'.repeat(move.from.split('/').length - 1) || './';
  const newUri = new URL(upToRoot + move.to, oldUri).href;
  return { documentChanges: [...texts, { kind: 'rename', oldUri, newUri }] };
}

/** Fails with a ResponseError that gives the reason. */
async function carryOut(server: Server, ask: () => Promise<Renamed | null>): Promise<WorkspaceEdit> {
  // The edits count in the files as they are now, and a change on disk may not have been noticed yet.
  const desk = await server.opening;
  if (desk) await lookAgain(desk.project);
  const versions = new Map(server.documents.all().map(({ uri, version }) => [uri, version]));
  const renamed = (await ask()) ?? NO_ANSWER;
  if ('refused' in renamed) throw refusal(renamed);
  if (server.documents.all().some(({ uri, version }) => (versions.get(uri) ?? version) !== version))
    throw refusal({ refused: 'a file was edited meanwhile' });
  const edit = editOf(server, renamed, versions);
  const message = `The rename is proved only in part: ${renamed.notes.join('; ')}.`;
  if (renamed.notes.length > 0) server.show('Info', message);
  return edit;
}

export const rename: Feature = {
  capabilities: { renameProvider: { prepareProvider: true } },
  register(server) {
    server.connection.onPrepareRename(async (params, token) => {
      const found = (await server.askAt(params, token, renamableAt)) ?? NO_ANSWER;
      if ('refused' in found) throw refusal(found);
      return { range: server.rangeIn(params.textDocument.uri, found.span), placeholder: found.name };
    });
    server.connection.onRenameRequest((params, token) =>
      carryOut(server, () =>
        server.askAt(params, token, async (project, question) => {
          const found = await renamableAt(project, question);
          return 'refused' in found
            ? found
            : renameSubject(server.forFleet(project), question, found.subject, params.newName);
        }),
      ),
    );
  },
};
