import { MarkupKind } from 'vscode-languageserver';
import { prepareValues } from '../project/editor/hints.js';
import { hoverAt } from '../project/editor/hover.js';
import type { Feature } from './feature.js';
import { hoverText } from './hover-text.js';
import type { Server } from './server.js';

/** Milliseconds after a key in which the user counts as typing. */
const TYPING = 150;
/** Milliseconds that a hover may spend on further minions. */
const PATIENCE = { typing: 0, resting: 500 };

/** In each pause, the file that was last opened or edited is rendered for all its minions. */
function prepare(server: Server): void {
  let uri: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let abort = new AbortController();
  const start = (): void => {
    abort = new AbortController();
    const { signal } = abort;
    if (uri === undefined) return;
    server.inBackground(
      server.askFile(uri, undefined, (project, question) => prepareValues({ ...project, signal }, question)),
    );
  };
  const startSoon = (): void => {
    abort.abort();
    clearTimeout(timer);
    timer = setTimeout(start, TYPING * 2);
  };
  server.documents.onDidChangeContent(({ document }) => {
    uri = document.uri;
    startSoon();
  });
  server.events.on('settled', startSoon).on('preferred', startSoon);
}

export const hover: Feature = {
  capabilities: { hoverProvider: true },
  register(server) {
    prepare(server);
    server.connection.onHover(async (params, token) => {
      const patience = performance.now() - server.typedAt < TYPING ? PATIENCE.typing : PATIENCE.resting;
      const found = await server.askAt(params, token, (project, question) =>
        hoverAt(project, question, patience),
      );
      if (!found) return null;
      const value = hoverText(found, (span) => server.uriOf(span));
      return {
        contents: { kind: MarkupKind.Markdown, value },
        range: server.rangeIn(params.textDocument.uri, found.range),
      };
    });
  },
};
