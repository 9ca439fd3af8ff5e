/** YAML's syntax is libyaml's here as in Salt, but what a plain scalar means is go-cty-yaml's. */

import { Fault, unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { cited, say } from '../../base/message.js';
import type { ReadNode, WrittenNode, YamlSyntax } from '../runtime/yaml-syntax.js';
import { convert, printed, required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { DYNAMIC, STRING } from '../values/types.js';
import {
  Computed,
  type HclValue,
  Mapping,
  NULL,
  Null,
  Sequence,
  stringOf,
  textFrom,
} from '../values/value.js';
import { ANY_OR_NULL, type Functions, fixed, MAPPING, partial, TEXT } from './define.js';
import { instantOf, rfc3339 } from './instants.js';

const YES = /^(?:[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON)$/;
const NO = /^(?:[nN]|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF)$/;
const TIME =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt](?=.*[-+Z])| +(?!.*[-+Z]))(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

function outNode(value: HclValue): WrittenNode {
  spend(1);
  if (value instanceof Sequence) return { tag: 'seq', flow: false, children: value.items.map(outNode) };
  if (value instanceof Mapping)
    return { tag: 'map', flow: false, children: [...value.entries].flat().map(outNode) };
  if (value instanceof Computed) return outNode(value.shown);
  if (typeof value === 'string') return { tag: 'str', text: value, style: value.includes('\n') ? '|' : '"' };
  // Any tag but `str` is written plain, and without the tag.
  return { tag: 'int', text: value instanceof Null ? 'null' : printed(value), style: '' };
}

function encodeYaml(value: HclValue, { emit }: YamlSyntax): string {
  const root = outNode(value);
  // go-yaml ends a document that is one plain scalar, and no other. The libyaml that Salt has does the opposite.
  const text = emit(root).replace(/(?<=\n)\.\.\.\n$/, '');
  return 'text' in root && root.style === '' ? `${text}...\n` : text;
}

function resolve(text: string): HclValue {
  if (/^(?:|~|[nN]ull|NULL)$/.test(text)) return NULL;
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  if (/^[-+]?\.(?:inf|Inf|INF)$/.test(text)) return Num.infinity(text.startsWith('-'));
  if (/^\.(?:nan|NaN|NAN)$/.test(text)) throw invalid(say`HCL has no NaN`);
  if (/^(?:0o[0-7]+|0x[\da-fA-F]+)$/.test(text)) {
    if (BigInt(text) >> 64n) throw invalid(say`a hexadecimal or octal number has more than 64 bits`);
    return Num.whole(BigInt(text));
  }
  const time = instantOf(TIME.exec(text));
  if (time) return rfc3339(time);
  return (/^\.|^[-+\d.eE]+$/.test(text) && Num.parse(text)) || stringOf(text);
}

function scalar({ tag, text, plain, mark, start }: ReadNode, source: string): HclValue {
  if (plain) return resolve(text);
  const tagged = source[mark] === '!' && (mark !== start || text === '');
  const quoted = /["']/.test(source[start - 1] + source[start]);
  // Even a block scalar is resolved, and only then made a string: `yes` becomes "true".
  if (!tagged) return quoted ? stringOf(text) : convert(resolve(text), STRING);
  if (tag === 'str') return stringOf(text);
  if (tag === '!' && source[mark + 1] !== ' ') throw invalid(say`a tag is not one of YAML's own`);
  throw unsupported(say`a YAML tag other than !!str is not supported`);
}

function construct(node: ReadNode, source: string): HclValue {
  spend(1);
  if (node.kind === 'scalar') return scalar(node, source);
  if (node.tag !== node.kind) throw invalid(say`a collection has a tag that does not fit it`);
  const items = node.children.map((child) => construct(child, source));
  if (node.kind === 'seq') return new Sequence('tuple', items);
  const entries = items.flatMap((key, at): (readonly [string, HclValue])[] => {
    if (at % 2 === 1) return [];
    return key === '<<'
      ? [...MAPPING.read(items[at + 1]).entries]
      : [[required(key, STRING) as string, items[at + 1]]];
  });
  return new Mapping('object', entries);
}

function decodeYaml(text: string, { compose, isRepeatedAnchor }: YamlSyntax): HclValue {
  try {
    const root = compose(text);
    if (!root) throw invalid(say`the string holds no YAML document`);
    return construct(root, text);
  } catch (error) {
    if (!(error instanceof Fault) || error.offset === undefined) throw error;
    // Unlike Salt, OpenTofu lets a later anchor replace an earlier one.
    if (isRepeatedAnchor(error)) throw unsupported(say`two anchors of one name are not supported`);
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Fault(
      error.code === 'yaml' ? 'runtime' : error.code,
      say`line ${cited(line)} of the YAML: ${error.detail}`,
    );
  }
}

export const yamlFunctions: Functions = {
  yamldecode: fixed([TEXT], DYNAMIC, function (text) {
    return decodeYaml(text, this.host.yaml);
  }),
  yamlencode: partial(
    fixed([ANY_OR_NULL], STRING, function (value) {
      return textFrom([value], encodeYaml(value, this.host.yaml));
    }),
  ),
};
