/** Go to definition, and references. */
import type { EditorView } from '@codemirror/view';
import type { Definition, Reference, SalternClient } from '../../client/index.js';
import { withLf } from '../editor/line-ends.js';
import { counted, nameOf } from '../frame/parts.js';
import { peek } from '../state/documents.js';
import { editOf, SCRATCHES } from '../state/edits.js';
import { enterEnvironmentOf, isElsewhere, saltenv } from '../state/site.js';
import { documentAt } from '../state/view.js';
import { askAloud, type Choice, type Offer } from './offer.js';

type Found = Definition & { readonly kind?: Reference['kind']; readonly text?: string };

const MOST_LISTED = 200;
/** Each costs a request. */
const MOST_QUOTED_FILES = 20;

const REMARKS: Partial<Record<Reference['kind'], string>> = {
  declaration: 'declares it',
  computed: 'by a computed name',
  possible: 'possibly',
  whole: 'as part of a whole',
};

function jumpTo(found: Found): void {
  enterEnvironmentOf(found);
  peek(documentAt(found), found.line, found.column);
}

/** A line of the pillar may hold a secret, so only its file shows it. */
async function withLines(
  client: SalternClient,
  all: Found[],
  options: { signal: AbortSignal },
): Promise<Found[]> {
  const isQuoted = (found: Found): boolean => found.root !== 'pillar' && !isElsewhere(found);
  const paths = [...new Set(all.filter(isQuoted).map(({ file = '' }) => file))].slice(0, MOST_QUOTED_FILES);
  const linesOf = async (path: string): Promise<[string, string[]]> => {
    const document = documentAt({ file: path });
    const text =
      editOf(document)?.text ??
      SCRATCHES[document]?.text ??
      (await client.file({ path, saltenv: saltenv.value }, options).catch(() => undefined))?.text;
    return [path, withLf(text ?? '').split('\n')];
  };
  const lines = new Map(await Promise.all(paths.map(linesOf)));
  return all.map((found) => ({
    ...found,
    text: isQuoted(found) ? lines.get(found.file ?? '')?.[found.line - 1]?.trim() : undefined,
  }));
}

function listOf(all: readonly Found[], noun: string): Offer {
  if (all.length === 0) return { title: `No ${noun} was found.` };
  const choices = all.slice(0, MOST_LISTED).map(
    (found): Choice => ({
      label: `${nameOf(documentAt(found))}:${found.line}${isElsewhere(found) ? ` in ${found.saltenv}` : ''}`,
      text: found.text,
      remark: found.kind && REMARKS[found.kind],
      choose: () => jumpTo(found),
    }),
  );
  const more = all.length > MOST_LISTED ? `, of which these are the first ${MOST_LISTED}` : '';
  return { title: counted(all.length, noun) + more, choices };
}

export function goToDefinition(editor: EditorView, offset: number): void {
  askAloud(
    editor,
    offset,
    async (client, request, options): Promise<Found[]> => {
      const { data } = await client.projectDefinitions(request, options);
      return data.length > 1 ? withLines(client, data, options) : data;
    },
    (all) => (all.length === 1 ? void jumpTo(all[0]) : listOf(all, 'definition')),
  );
}

export function listReferences(editor: EditorView, offset: number): void {
  askAloud(
    editor,
    offset,
    async (client, request, options) =>
      withLines(client, (await client.projectReferences(request, options)).data, options),
    (all) => listOf(all, 'reference'),
  );
}
