/** What is wrong with the text that a state deploys, though Salt writes it without complaint. */
import type { Place } from '../../../../base/fault.js';
import { Lines } from '../../../../base/lines.js';
import { cited, say, term } from '../../../../base/message.js';
import { tokenEnd } from '../../../../base/spans.js';
import { Dict } from '../../../../semantics/values/dict.js';
import type { RenderContext } from '../../../context/render-context.js';
import type { SourceFile } from '../../../files/site.js';
import { INLINE } from '../../../states/managed.js';
import type { Finding } from '../findings.js';
import { type Format, formatOf } from './formats.js';
import { type Deployed, type Rule, type State, textOfDeployed } from './run.js';

const WHOLE_FILES = new Set(['file.managed', 'file.recurse']);
const JINJA_ENDING = /\.(j2|jinja2?)$/;
/** A file that is deployed under such a name is a template for some other program, or for Salt on that host. */
const STAYS_A_TEMPLATE =
  /\.(j2|jinja2?|sls|tm?pl|template|html?|twig|liquid)$|\/(templates?|srv\/(salt|pillar|formulas?))\//;
const TAG = /\{\{[^{}\n]*\}\}|\{%[^%\n]*%\}/g;
const STATEMENT = /^\{%[-+]? *(if|for|set|from|import|import_yaml|include|macro) /;
const SALT_VARIABLE = /(?<![\w.$])(pillar|grains|salt|opts)[.[]/;

function ofEachFile(look: (state: State, file: Deployed, context: RenderContext) => Finding[]): Rule {
  return (state, { files, context }) =>
    files.get(state.chunk)?.flatMap((file) => look(state, file, context)) ?? [];
}

/** A Jinja source that is copied as it is. Other programs' templates have braces too, so braces alone say nothing. */
export const untemplated: Rule = ofEachFile((state, { file }) => {
  const source = file.file?.path;
  if (file.templated || source === undefined || state.chunk.has('template')) return [];
  if (STAYS_A_TEMPLATE.test(file.name)) return [];
  const tags = file.contents()?.match(TAG) ?? [];
  const passed = ['context', 'defaults'].flatMap((key) => {
    const given = state.get(key);
    return given instanceof Dict ? given.keys() : [];
  });
  const isJinja = (tag: string): boolean =>
    JINJA_ENDING.test(source) ||
    STATEMENT.test(tag) ||
    SALT_VARIABLE.test(tag) ||
    passed.includes(/\w+/.exec(tag)?.[0] ?? '');
  if (!tags.some(isJinja)) return [];
  const detail = say`${source} is written in Jinja, but is copied as it is: add 'template: jinja'`;
  return [state.warning('not_templated', { value: 'source' }, detail)];
});

/** A source may be secret, so the place has no text for an excerpt. */
function placeOfToken(file: string, text: string, offset: number): Place {
  const lines = new Lines(text);
  const end = lines.positionOf(tokenEnd(text, offset));
  return { file, ...lines.positionOf(offset), endLine: end.line, endColumn: end.column };
}

/** Several states may copy one large file, and the forced runs meet it again. */
const soundCopies = new WeakMap<SourceFile, Format>();

/** A deployed file that is not in the format that its name promises. */
export const unparsable: Rule = ofEachFile((state, deployed, context) => {
  const { file, followsBranch } = deployed;
  const format = WHOLE_FILES.has(state.call) ? formatOf(file.name) : undefined;
  const copied = file.templated ? undefined : file.file;
  if (copied && soundCopies.get(copied) === format) return [];
  const text = format && textOfDeployed(context, deployed);
  if (!format || !text?.trim() || state.isUnseen(text)) return [];
  if (file.templated ? followsBranch : text.match(TAG)) return [];
  const fault = format.faultIn(text);
  if (!fault && copied) soundCopies.set(copied, format);
  if (!fault) return [];
  const line = text.slice(0, fault.offset).split('\n').length;
  const source = file.file && placeOfToken(file.file.path, text, fault.offset);
  const place = file.templated ? file.placeAt(fault.offset) : source;
  const finding = state.warning(
    'unparsable',
    'contents',
    say`${file.name} is not valid ${term(format.name)} at its line ${cited(line)}: ${fault.reason}`,
  );
  return [place && place.file !== INLINE ? { ...finding, place } : finding];
});
