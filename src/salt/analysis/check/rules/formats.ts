/** The formats of deployed files that we can parse. */

import { createRequire } from 'node:module';
import { parseEvents, YAMLException } from 'js-yaml';
import { type Message, say } from '../../../../base/message.js';
import { InvalidJson, loadJson } from '../../../../semantics/json/index.js';

export interface Format {
  readonly name: string;
  /** Where and why a parser stops. The reason never quotes a line of the text, which may hold secrets. */
  faultIn(text: string): { offset: number; reason: Message } | undefined;
}

const JSON_FORMAT: Format = {
  name: 'JSON',
  faultIn(text) {
    try {
      loadJson(text.replace(/^\ufeff/, ' '));
      return undefined;
    } catch (error) {
      // Many programs take comments in their JSON, and whoever wrote one knows that theirs does.
      if (/^\s*(\/[/*]|#)/m.test(text)) return undefined;
      if (!(error instanceof InvalidJson)) throw error;
      return { offset: error.offset ?? 0, reason: error.reason };
    }
  },
};

/** The grammar alone, since other programs have their own tags and take several documents. */
const YAML_FORMAT: Format = {
  name: 'YAML',
  faultIn(text) {
    try {
      parseEvents(text, {});
      return undefined;
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      return { offset: error.mark?.position ?? 0, reason: say`${error.reason}` };
    }
  },
};

const TOML_FORMAT: Format = {
  name: 'TOML',
  faultIn(text) {
    const { parse, TomlError }: typeof import('smol-toml') = createRequire(import.meta.url)('smol-toml');
    try {
      parse(text.replace(/^\ufeff/, ' '), { integersAsBigInt: true });
      return undefined;
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const offset = text.split('\n', error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
      return { offset, reason: say`${error.message.split('\n')[0].replace('Invalid TOML document: ', '')}` };
    }
  },
};

const BY_ENDING = new Map([
  ['json', JSON_FORMAT],
  ['yaml', YAML_FORMAT],
  ['yml', YAML_FORMAT],
  ['toml', TOML_FORMAT],
]);

export function formatOf(path: string): Format | undefined {
  return BY_ENDING.get(/\.(\w+)$/.exec(path)?.[1] ?? '');
}
