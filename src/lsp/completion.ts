import {
  type CompletionItem,
  CompletionItemKind,
  CompletionItemTag,
  type Range as LspRange,
} from 'vscode-languageserver';
import {
  type Completion,
  type Completions,
  complete,
  type ItemKind,
} from '../project/editor/completion/index.js';
import type { Range } from '../project/editor/question.js';
import type { Feature } from './feature.js';

const KINDS: Record<ItemKind, CompletionItemKind> = {
  keyword: CompletionItemKind.Keyword,
  module: CompletionItemKind.Module,
  function: CompletionItemKind.Function,
  method: CompletionItemKind.Method,
  argument: CompletionItemKind.Property,
  variable: CompletionItemKind.Variable,
  key: CompletionItemKind.Field,
  state: CompletionItemKind.Reference,
  value: CompletionItemKind.Value,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
};

interface Client {
  readonly showsDetails: boolean;
  toRange(range: Range): LspRange;
}

function toItem(
  item: Completion,
  rank: number,
  all: Completions,
  { showsDetails, toRange }: Client,
): CompletionItem {
  const { label, kind, detail, insert = label, isDeprecated, also } = item;
  return {
    label,
    kind: KINDS[kind],
    // Beside the label, every item's detail is in sight at once.
    ...(showsDetails && detail ? { labelDetails: { description: detail } } : { detail }),
    sortText: String(rank).padStart(4, '0'),
    textEdit: { range: toRange(all), newText: insert },
    additionalTextEdits: also && [{ range: toRange(also), newText: also.text }],
    tags: isDeprecated ? [CompletionItemTag.Deprecated] : undefined,
  };
}

export const completion: Feature = {
  capabilities: { completionProvider: { triggerCharacters: ['.', ':', '/', '|', '[', '@', "'", '"'] } },
  register(server) {
    server.connection.onCompletion(async (params, token) => {
      const all = await server.askAt(params, token, complete);
      if (!all) return null;
      const showsDetails =
        server.client.textDocument?.completion?.completionItem?.labelDetailsSupport === true;
      const toRange = (range: Range): LspRange => server.rangeIn(params.textDocument.uri, range);
      const items = all.items.map((item, rank) => toItem(item, rank, all, { showsDetails, toRange }));
      return { isIncomplete: all.isPartial, items };
    });
  },
};
