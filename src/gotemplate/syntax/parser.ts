/** Parses a template's text, actions and blocks. */
import { say, term } from '../../base/message.js';
import { tokenize } from './lexer.js';
import { stringOf } from './literals.js';
import { type Control, type Node, syntaxError, type Template } from './nodes.js';
import { PipelineParser } from './pipelines.js';

/** `functions` names those that the host adds to the builtins. Fails with `syntax`, `unsupported` or `limit`. */
export function parse(source: string, functions: readonly string[] = []): Template {
  return new Parser(tokenize(source), functions).template();
}

class Parser extends PipelineParser {
  private readonly defined = new Map<string, readonly Node[]>();
  private loops = 0;

  template(): Template {
    const root: Node[] = [];
    while (this.peek().type !== 'end') {
      const keyword = this.keyword();
      if (keyword === 'end' || keyword === 'else') {
        throw syntaxError(say`this {{${term(keyword)}}} has no block to belong to`, this.peek().at);
      }
      if (keyword === 'define') this.define();
      else root.push(this.node());
    }
    return { root, defined: this.defined };
  }

  /** The first word of the action that is next. */
  private keyword(): string | undefined {
    return this.peek().type === 'mark' && this.peek(1).type === 'word' ? this.peek(1).text : undefined;
  }

  private close(context: string): void {
    if (!this.accept('}}')) throw this.unexpected(this.peek(), context);
  }

  private node(): Node {
    const { type, text, at } = this.next();
    if (type === 'text') return { type, at, text };
    for (const keyword of ['if', 'with', 'range'] as const) {
      if (this.accept(keyword)) return this.nested(at, () => this.control(keyword, at));
    }
    for (const keyword of ['break', 'continue'] as const) {
      if (!this.accept(keyword)) continue;
      this.close(keyword);
      if (this.loops === 0) throw syntaxError(say`{{${term(keyword)}}} is outside a {{range}}`, at);
      return { type: keyword, at };
    }
    if (this.accept('template')) {
      const name = this.name('template');
      return { type: 'template', at, name, pipe: this.accept('}}') ? undefined : this.pipeline('template') };
    }
    if (!this.accept('block')) return { type: 'action', at, pipe: this.pipeline('an action') };
    const name = this.name('block');
    const pipe = this.pipeline('block');
    this.nested(at, () => this.definition(name, 'block', at));
    return { type: 'template', at, name, pipe };
  }

  /** Reads up to the `else` or `end` of the block that began `at`, and steps over its `{{`. */
  private body(block: string, at: number): Node[] {
    const nodes: Node[] = [];
    while (this.keyword() !== 'end' && this.keyword() !== 'else') {
      if (this.peek().type === 'end') throw syntaxError(say`this {{${term(block)}}} has no {{end}}`, at);
      nodes.push(this.node());
    }
    this.next();
    return nodes;
  }

  private end(block: string): void {
    if (!this.accept('end')) throw this.unexpected(this.peek(), block);
    this.close('end');
  }

  private control(type: Control['type'], at: number): Control {
    const outer = this.variables.length;
    const loop = type === 'range' ? 1 : 0;
    const branches = [];
    let goesOn: boolean;
    do {
      const pipe = this.pipeline(type);
      this.loops += loop;
      branches.push({ pipe, body: this.body(type, at) });
      this.loops -= loop;
      goesOn = this.accept('else');
    } while (goesOn && !loop && this.accept(type));
    if (goesOn) this.close(`the else of ${type}`);
    const otherwise = goesOn ? this.body(type, at) : [];
    this.end(type);
    this.variables.length = outer;
    return { type, at, branches, otherwise };
  }

  private name(context: string): string {
    const token = this.next();
    if (token.type !== 'string')
      throw syntaxError(say`${term(context)} needs a name in double quotes`, token.at);
    return stringOf(token);
  }

  private define(): void {
    const { at } = this.next();
    this.next();
    const name = this.name('define');
    this.close('define');
    this.definition(name, 'define', at);
  }

  /** A named template sees none of the variables and loops around it. A blank one gives way to another. */
  private definition(name: string, block: string, at: number): void {
    const { variables, loops } = this;
    [this.variables, this.loops] = [['$'], 0];
    const body = this.body(block, at);
    this.end(block);
    [this.variables, this.loops] = [variables, loops];
    if (isBlank(this.defined.get(name) ?? [])) this.defined.set(name, body);
    else if (!isBlank(body)) throw syntaxError(say`a template of this name is already defined`, at);
  }
}

function isBlank(nodes: readonly Node[]): boolean {
  return nodes.every((node) => node.type === 'text' && !/\P{White_Space}/u.test(node.text));
}
