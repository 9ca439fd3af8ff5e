import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver';
import type { FileSymbol, NamedSpan } from '../project/index/symbols.js';
import { run } from '../project/project.js';
import type { Feature } from './feature.js';
import { toRange } from './positions.js';
import type { Server } from './server.js';

const KINDS = {
  sls: SymbolKind.File,
  state: SymbolKind.Object,
  macro: SymbolKind.Function,
  key: SymbolKind.Key,
  variable: SymbolKind.Variable,
} as const;

function nested(symbol: FileSymbol): DocumentSymbol {
  const { name, detail, kind, whole, children } = symbol;
  return {
    name,
    detail,
    kind: KINDS[kind],
    range: toRange(whole),
    selectionRange: toRange(symbol),
    children: children.map(nested),
  };
}

function flat(server: Server, symbol: NamedSpan): SymbolInformation[] {
  const location = server.locationOf(symbol);
  return location
    ? [{ name: symbol.name, kind: KINDS[symbol.kind], location, containerName: symbol.detail }]
    : [];
}

function withDescendants(symbol: FileSymbol): FileSymbol[] {
  return [symbol, ...symbol.children.flatMap(withDescendants)];
}

export const symbols: Feature = {
  capabilities: { documentSymbolProvider: true, workspaceSymbolProvider: true },
  register(server) {
    server.connection.onDocumentSymbol(async ({ textDocument }, token) => {
      const all = await server.askFile(textDocument.uri, token, (project, question) =>
        run(project, 'listFileSymbols', question),
      );
      if (server.client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport)
        return all?.map(nested);
      return all?.flatMap(withDescendants).flatMap((symbol) => flat(server, symbol));
    });
    server.connection.onWorkspaceSymbol(async ({ query }, token) => {
      const all = await server.askProject(token, (project, question) =>
        run(project, 'findSymbols', { ...question, query }),
      );
      return all?.flatMap((symbol) => flat(server, symbol));
    });
  },
};
