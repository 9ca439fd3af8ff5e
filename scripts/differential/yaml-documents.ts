/** Random YAML documents: well-formed ones in every style, the same with typos, and plain soup. */
import type { Chance } from './chance.js';

const WORDS =
  `a b c d key name x1 foo-bar /etc/a.conf salt://a/b http://h:80/p?q=1#f é 日本 😀 a,b a[0] a{b} it's a"b
  a#b a:b -a ?a :a yes No ON off y n true False null Null ~ 0 1 -1 +1 007 0644 08 -010 0x1F 0b11 0o7 1_000 0_
  0x_ 1:30 22:22 1:60 190:20:30.15 1.0 1. .5 -.5 1e3 1.5e+3 1.5e3 .inf -.INF .NaN 3006.10 1.2.3
  12345678901234567890 2001-01-01 2001-1-1T10:00:00Z = << - --- ... a\\nb`.split(/\s+/);
const ESCAPES = [...'nt"\\/ _0L\n', 'x41', 'u00e9', 'U0001F600', '\n\n'].map((rest) => `\\${rest}`);
const TAGS = `! !!str !!str !!int !!float !!bool !!null !!map !!seq !!set !!pairs !!binary !!timestamp
  !!python/unicode !<tag:yaml.org,2002:str> !x`.split(/\s+/);
const TYPOS = [
  ...' \n\t:-?,[]{}#&*!|>\'"%@`\\\r\x85\u2028\ufeff\x07\xa0a',
  ...'  ; ;\n;\n;\n ;\n  ;\n\n;: ;- ;? ; #;\r\n;\n---\n;\n...\n;&a ;*a;<<: ;|\n;!!str '.split(';'),
];
const LINE_ENDS = ['', '', '', '', ' ', '\n', ' # note', '\n# note', '\n   ', '\n\n    # note'];
const HEADS = [
  '---\n',
  '--- # note\n',
  '\n',
  '# note\n',
  '\ufeff',
  '%YAML 1.1\n---\n',
  '%TAG ! tag:yaml.org,2002:\n---\n',
];

export function randomDocument(chance: Chance): string {
  if (chance.maybe(0.2))
    return chance.some(0, 12, () => chance.choice(chance.maybe(0.3) ? WORDS : TYPOS)).join('');
  let text = new Author(chance).document();
  if (chance.maybe(0.05)) text = text.replaceAll('\n', '\r\n');
  for (let typos = chance.choice([0, 0, 0, 1, 1, 2]); typos > 0; typos--) {
    const at = chance.randint(0, text.length);
    const typo = chance.maybe(0.75) ? chance.choice(TYPOS) : '';
    text = text.slice(0, at) + typo + text.slice(at + chance.choice([0, 0, 1, 1, 2]));
  }
  return text;
}

function pad(count: number): string {
  return ' '.repeat(Math.max(count, 0));
}

class Author {
  /** Whether to use anchors, tags and explicit keys. */
  private readonly fancy: boolean;
  private readonly anchors: string[] = [];

  constructor(private readonly chance: Chance) {
    this.fancy = chance.maybe();
  }

  document(): string {
    const { chance } = this;
    const indent = chance.choice([0, 0, 0, 0, 2]);
    const body = chance.maybe(0.85)
      ? pad(indent) + this.block(indent, chance.randint(0, 2), chance.maybe(0.4))
      : chance.choice(['', '---']) + this.value(-1, 1, false);
    return (
      (chance.maybe(0.2) ? chance.choice(HEADS) : '') +
      body +
      chance.choice(['', '\n', '\n', '\n\n', '\n  ', '\n...\n'])
    );
  }

  private rarely(odds: number): boolean {
    return this.fancy && this.chance.maybe(odds);
  }

  private word = (): string => {
    const { chance } = this;
    return chance.maybe() ? chance.choice('abcdefghijklmnop') + chance.randint(0, 29) : chance.choice(WORDS);
  };

  private newLine(indent: number): string {
    return `${this.chance.choice(LINE_ENDS)}\n${pad(indent)}`;
  }

  private words(indent: number, word = this.word): string {
    const { chance } = this;
    const gaps = [' ', ' ', ' ', '  ', `\n${pad(indent)}`, ` \n\n${pad(indent + 1)}`];
    return word() + chance.some(0, chance.maybe(0.3) ? 3 : 0, () => chance.choice(gaps) + word()).join('');
  }

  private quoted(): string {
    const { chance } = this;
    const indent = chance.randint(0, 4);
    if (chance.maybe()) return `'${this.words(indent).replaceAll("'", "''")}'`;
    return `"${this.words(indent, () => (chance.maybe(0.3) ? chance.choice(ESCAPES) : this.word().replace('"', '\\"')))}"`;
  }

  private scalar(indent: number): string {
    return this.chance.maybe(0.25) ? this.quoted() : this.words(indent);
  }

  private key(): string {
    const { chance } = this;
    if (!this.rarely(0.1)) return chance.maybe(0.1) ? this.quoted() : this.word();
    return chance.maybe(0.25)
      ? this.properties() + this.word()
      : chance.choice(['<<', this.alias(), `${this.alias()} `]);
  }

  private alias(): string {
    return this.anchors.length > 0 ? `*${this.chance.choice(this.anchors)}` : this.word();
  }

  private properties(): string {
    if (!this.rarely(0.2)) return '';
    if (this.chance.maybe(0.3)) return `${this.chance.choice(TAGS)} `;
    this.anchors.push(`n${this.anchors.length}`);
    return `&${this.anchors.at(-1)} `;
  }

  private flow(depth: number): string {
    const { chance } = this;
    const gap = (): string => chance.choice(['', ' ', ' ', ' ', ' ', this.newLine(chance.randint(0, 5))]);
    const item = (): string => {
      if (this.rarely(0.1)) return this.alias();
      return (
        this.properties() +
        (depth > 0 && chance.maybe(0.3) ? this.flow(depth - 1) : this.scalar(chance.randint(0, 3)))
      );
    };
    const pair = (): string => {
      const key = this.key();
      return this.rarely(0.2)
        ? chance.choice([key, `? ${key}`, `${key}: `, `? ${key} : x`])
        : `${key}: ${gap()}${item()}`;
    };
    const [open, close] = chance.choice(['[]', '{}']);
    const items = chance.some(0, 4, () => gap() + (open === '[' && chance.maybe(0.9) ? item() : pair()));
    return open + items.join(',') + (chance.maybe(0.25) ? ',' : '') + gap() + close;
  }

  private blockScalar(indent: number): string {
    const { chance, word } = this;
    const header = chance.choice('||>') + chance.choice(['', '', '', '-', '+', '2', '1-', '+2', ' # note']);
    const line = (): string =>
      pad(indent + chance.choice([2, 2, 2, 2, 2, 3, 4])) +
      chance.choice([word(), word(), `${word()} ${word()} `, '', '# x', '\tx']);
    return [header, ...chance.some(0, 5, () => (chance.maybe(0.15) ? '' : line()))].join('\n');
  }

  private block(indent: number, depth: number, isList: boolean): string {
    const { chance } = this;
    const entry = (): string => {
      if (isList) return `-${this.value(indent, depth, true)}`;
      if (this.rarely(0.05)) return `? ${this.key()}\n${pad(indent)}:${this.value(indent, depth, true)}`;
      if (this.anchors.length > 0 && chance.maybe(0.15)) {
        return `<<: ${chance.maybe(0.7) ? this.alias() : `[${this.alias()}, ${this.alias()}]`}`;
      }
      return this.key() + (chance.maybe(0.2) ? ' :' : ':') + this.value(indent, depth, false);
    };
    return entry() + chance.some(0, 3, () => this.newLine(indent) + entry()).join('');
  }

  /** What follows a colon or a dash. After a dash it is `compact`: a block may start on the same line. */
  private value(indent: number, depth: number, compact: boolean): string {
    const { chance } = this;
    if (this.rarely(0.08)) return ` ${this.alias()}`;
    const nests = depth > 0 && chance.maybe(0.4);
    const isList = chance.maybe(0.4);
    if (nests && compact && chance.maybe(0.4)) return ` ${this.block(indent + 2, depth - 1, isList)}`;
    const before = ` ${this.properties()}`;
    const inner = indent + chance.randint(nests && isList ? 0 : 1, 4);
    if (nests) return before + this.newLine(inner) + this.block(inner, depth - 1, isList);
    if (chance.maybe(0.15)) return before.trimEnd();
    const leaf = chance.maybe(0.65)
      ? this.scalar(inner)
      : chance.maybe()
        ? this.flow(2)
        : this.blockScalar(indent);
    return before + (chance.maybe(0.1) ? this.newLine(inner) : '') + leaf;
  }
}
