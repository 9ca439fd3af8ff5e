/** Quick fixes, and the comment that silences a finding. */
import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver';
import { type Action, actionsFor } from '../project/editor/actions.js';
import type { Problem } from '../project/editor/problems.js';
import { meet } from '../project/editor/ranges.js';
import { toDiagnostic } from './diagnostics.js';
import type { Feature } from './feature.js';
import { fromPosition, pathOfUri } from './positions.js';
import type { Server } from './server.js';

function toCodeAction(server: Server, uri: string, problem: Problem, action: Action): CodeAction {
  return {
    title: action.title,
    kind: CodeActionKind.QuickFix,
    isPreferred: action.isSure,
    diagnostics: [toDiagnostic(server, uri, problem)],
    edit: { changes: { [uri]: [{ range: server.rangeIn(uri, action.range), newText: action.text }] } },
  };
}

/** A cursor anywhere on a finding's line counts. */
function problemsAt(server: Server, { textDocument, range }: CodeActionParams): Problem[] {
  const lines = {
    start: { ...fromPosition(range.start), column: 1 },
    end: { ...fromPosition(range.end), column: Infinity },
  };
  const all = server.checking?.problemsOf(pathOfUri(textDocument.uri) ?? '') ?? [];
  return all.filter((problem) => meet(problem.range, lines));
}

export const actions: Feature = {
  capabilities: { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } },
  register(server) {
    server.connection.onCodeAction(async (params, token) => {
      const { uri } = params.textDocument;
      const [problems, version] = [problemsAt(server, params), server.documents.get(uri)?.version];
      if (problems.length === 0) return [];
      const found = await server.askFile(uri, token, (project, question) =>
        actionsFor(project, question, problems),
      );
      if (!found || server.documents.get(uri)?.version !== version) return [];
      const all = problems.flatMap((problem, at) =>
        found[at].map((action) => toCodeAction(server, uri, problem, action)),
      );
      // Several minions may word one mistake in their own ways.
      return [...new Map(all.map((one) => [JSON.stringify([one.title, one.edit]), one])).values()];
    });
  },
};
