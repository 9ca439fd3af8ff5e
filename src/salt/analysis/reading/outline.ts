/** What one file says by itself. It is worked out once for a content and a syntax. */
import { LRUCache } from 'lru-cache';
import { Fault, type Place } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import { type AnyNode, children, findAll } from '../../../jinja/compiler/walk.js';
import { type Site, TemplateText } from '../../../jinja/runtime/template.js';
import type { Body } from '../../../jinja/syntax/nodes.js';
import { normalizeNewlines } from '../../../jinja/syntax/parse.js';
import type { SourceFile } from '../../files/site.js';
import { type Loading, syntaxTreeOf, textToCompile } from '../../renderers/jinja/programs.js';
import { Scopes } from './scopes.js';
import { Skeleton } from './skeleton.js';

/** Characters of template text. Its tree takes many times as much. */
const CACHE_SIZE = 4 * 1024 * 1024;
const OVERHEAD = 512;

const outlines = new LRUCache<string, Outline>({ maxSize: CACHE_SIZE });

export class Outline {
  /** False if Jinja cannot parse it. It then counts as text with no tags. */
  readonly parses: boolean;
  readonly scopes: Scopes;
  readonly body: Body;
  /** The text that offsets count in. */
  readonly source: string;
  private readonly text: TemplateText;
  private lines: Skeleton | undefined;
  private parents: Map<AnyNode, AnyNode> | undefined;

  /** Without a `loading`, it is no Jinja template. */
  constructor(file: SourceFile, loading: Loading | undefined) {
    this.source = normalizeNewlines(textToCompile(file, loading?.omitted));
    this.text = new TemplateText(file.text(), loading?.omitted);
    const body = loading && parsed(file, loading);
    this.parses = !loading || body !== undefined;
    this.body = body ?? plainBody(this.source);
    this.scopes = new Scopes(this.body);
  }

  get skeleton(): Skeleton {
    this.lines ??= new Skeleton(this.source, this.body);
    return this.lines;
  }

  /** Nothing for a statement at the top. */
  parentOf(node: AnyNode): AnyNode | undefined {
    if (!this.parents) {
      this.parents = new Map();
      const waiting: AnyNode[] = [...this.body];
      for (const parent of waiting) {
        for (const child of children(parent)) {
          this.parents.set(child, parent);
          waiting.push(child);
        }
      }
    }
    return this.parents.get(node);
  }

  /** The blocks whose text is a value, and no part of the output where it stands. */
  get captured(): Extent[] {
    return [...findAll(this.body, 'Macro'), ...findAll(this.body, 'AssignBlock')];
  }

  /** Whether it may export more than its own text shows. */
  get isOpen(): boolean {
    return !this.parses || [...this.scopes.loads.keys()].some(({ kind }) => kind === 'Extends');
  }

  /** An extent that is no Site counts as literal text. */
  place(path: string, where: Site | Extent, inPillar: boolean): Place {
    return this.text.place(
      path,
      { literal: true, ...where, at: 'at' in where ? where.at : where.start },
      inPillar,
    );
  }
}

/** `file` must be text. */
export function outlineOf(file: SourceFile, loading: Loading | undefined): Outline {
  const key = `${file.hash}:${loading?.syntax.key}`;
  const known = outlines.get(key);
  if (known) return known;
  const outline = new Outline(file, loading);
  outlines.set(key, outline, { size: file.text().length + OVERHEAD });
  return outline;
}

function parsed(file: SourceFile, loading: Loading): Body | undefined {
  try {
    return syntaxTreeOf(file, loading).body;
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

function plainBody(data: string): Body {
  const whole = { at: 0, start: 0, end: data.length };
  return [{ kind: 'Output', ...whole, nodes: [{ kind: 'TemplateData', ...whole, data }], extents: [whole] }];
}
