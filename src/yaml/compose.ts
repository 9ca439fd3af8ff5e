/** From text to a graph of tagged nodes, through js-yaml's events. */

import {
  type AliasEvent,
  type DocumentDirective,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import type { Fault } from '../base/fault.js';
import { limits } from '../base/limits.js';
import { say } from '../base/message.js';
import type { Value } from '../semantics/values/object.js';
import { RepeatedAnchor, tooDeep, unsupportedYaml, yamlFault, yamlOverLimit } from './fault.js';
import { type Lifted, lift } from './lift.js';
import { resolveTag } from './resolve.js';

export interface Node {
  readonly kind: 'scalar' | 'seq' | 'map';
  /** Without the prefix `tag:yaml.org,2002:`. A local tag keeps its `!`, and any other is `!` alone. */
  tag: string;
  readonly text: string;
  readonly plain: boolean;
  /** A mapping's keys and values alternate. */
  children: Node[];
  /** A scalar's `start` and `end` leave out its quotes. */
  readonly start: number;
  readonly end: number;
  /** Where its tag is written, or else its start. */
  readonly mark: number;
  /** Set once constructed, so that aliases share it. */
  value: Value | undefined;
}

interface Anchor {
  /** Absent until the node is complete. */
  node?: Node;
  size: number;
  height: number;
}

const STANDARD_TAGS = 'tag:yaml.org,2002:';
const NO_CHILDREN: Node[] = [];

/** The document's root, or nothing if there is no document. */
export function compose(text: string): Node | undefined {
  const lifted = lift(text);
  const [document, ...events] = parse(lifted);
  if (document?.type !== EVENT_ID.DOCUMENT) return undefined;
  return new Composer(text, lifted, events, document.directives).node(0);
}

function parse(lifted: Lifted): Event[] {
  const { text, rewrite, fault } = lifted;
  let events: Event[];
  try {
    // js-yaml counts up to two levels for each of ours. The composer holds the exact limit.
    events = parseEvents(text, { maxDepth: 2 * limits().nesting + 4 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const position = error.mark?.position ?? 0;
    const offset = rewrite.origin(position);
    const cutShort = position >= text.length || offset >= (fault?.offset ?? Infinity);
    throw fault && cutShort ? fault : grammarFault(error.reason, offset);
  }
  if (fault) throw fault;
  return events;
}

/** js-yaml's own reasons can quote the text, and speak of its grammar rather than of the mistake. */
function grammarFault(reason: string, offset: number): Fault {
  if (reason.startsWith('nesting')) return tooDeep(offset);
  if (reason.startsWith('ill-formed tag')) return unsupportedYaml(say`this %TAG directive`, offset);
  if (/tag|anchor|alias|directive/i.test(reason)) {
    return yamlFault(
      say`a tag, anchor or directive is malformed: quote a value that starts with '!', '&' or '*'`,
      offset,
    );
  }
  if (/comma|flow|','/.test(reason))
    return yamlFault(say`expected a value, then ',' or the closing bracket`, offset);
  return yamlFault(
    say`did not find the expected key or '-': check this line's indentation, and that nothing follows a closing quote or bracket`,
    offset,
  );
}

/** What stands between a node and the next one, if that is empty. */
const BEFORE_EMPTY = /["']?[ \t\]}]*(?:[ \t\r\n]|#[^\n]*\n){0,2000}[-:]?/y;

const CLOSING_BRACKET = /(?:[\s,:?[{]|#[^\n]*\n){0,2000}[\]}]/y;

class Composer {
  private readonly anchors = new Map<string, Anchor>();
  private readonly prefixes = new Map([['!!', STANDARD_TAGS]]);
  private index = 0;
  private position = 0;
  /** The end of the last node, with its closing quote or bracket. */
  private closed = 0;
  /** The nodes so far with every alias expanded, and the part of them that came from aliases. */
  private size = 0;
  private aliased = 0;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly lifted: Lifted,
    private readonly events: readonly Event[],
    directives: readonly DocumentDirective[],
  ) {
    for (const entry of directives) if (entry.kind === 'tag') this.prefixes.set(entry.handle, entry.prefix);
  }

  node(depth: number): Node {
    const event = this.events[this.index++] as AliasEvent | ScalarEvent | SequenceEvent | MappingEvent;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event, depth);
    if (event.anchorStart < 0) return this.content(event, depth);
    const name = this.anchorName(event);
    if (this.anchors.has(name)) throw new RepeatedAnchor(this.position);
    const anchor: Anchor = { size: 0, height: 0 };
    this.anchors.set(name, anchor);
    const { size, deepest } = this;
    this.deepest = depth;
    anchor.node = this.content(event, depth);
    anchor.size = this.size - size;
    anchor.height = this.deepest - depth;
    this.deepest = Math.max(this.deepest, deepest);
    return anchor.node;
  }

  private anchorName({ anchorStart, anchorEnd }: Omit<AliasEvent, 'type'>): string {
    this.position = this.lifted.rewrite.origin(anchorEnd);
    return this.lifted.text.slice(anchorStart, anchorEnd);
  }

  private alias(event: AliasEvent, depth: number): Node {
    const anchor = this.anchors.get(this.anchorName(event));
    const at = this.position;
    this.closed = at;
    if (!anchor)
      throw yamlFault(say`found an alias with no anchor before it: quote a value that starts with '*'`, at);
    if (!anchor.node)
      throw yamlOverLimit('aliases', say`a YAML alias stands inside its own anchor, and never ends`, at);
    this.size += anchor.size;
    this.aliased += anchor.size;
    if (this.aliased > limits().aliases)
      throw yamlOverLimit('aliases', say`the YAML aliases expand too far`, at);
    this.reach(depth + anchor.height);
    return anchor.node;
  }

  private reach(depth: number): void {
    if (depth > limits().nesting) throw tooDeep(this.position);
    this.deepest = Math.max(this.deepest, depth);
  }

  private content(event: ScalarEvent | SequenceEvent | MappingEvent, depth: number): Node {
    this.size++;
    const tag = event.tagStart < 0 ? undefined : this.lifted.text.slice(event.tagStart, event.tagEnd);
    if (event.type === EVENT_ID.SCALAR) return this.scalar(event, tag);
    const kind = event.type === EVENT_ID.MAPPING ? 'map' : 'seq';
    this.position = this.lifted.rewrite.origin(event.start);
    const start = this.position;
    this.closed = start;
    this.reach(depth + 1);
    const children: Node[] = [];
    while (this.events[this.index].type !== EVENT_ID.POP) children.push(this.node(depth + 1));
    this.index++;
    if (this.text[start] === (kind === 'map' ? '{' : '[')) this.closeBracket();
    const name = tag === undefined || tag === '!' ? kind : this.tagName(tag);
    return {
      kind,
      tag: name,
      text: '',
      plain: false,
      children,
      start,
      end: this.closed,
      mark: this.markOf(event, start),
      value: undefined,
    };
  }

  private closeBracket(): void {
    CLOSING_BRACKET.lastIndex = this.closed;
    if (CLOSING_BRACKET.test(this.text)) this.closed = CLOSING_BRACKET.lastIndex;
  }

  private scalar(event: ScalarEvent, tag: string | undefined): Node {
    const { valueStart, valueEnd } = event;
    let span = this.lifted.hidden.get(valueStart);
    if (valueStart < 0) {
      BEFORE_EMPTY.lastIndex = this.position;
      BEFORE_EMPTY.test(this.text);
      span = { text: '', start: BEFORE_EMPTY.lastIndex, end: BEFORE_EMPTY.lastIndex, plain: true };
    } else if (!span) {
      const start = this.lifted.rewrite.origin(valueStart);
      const end = start + valueEnd - valueStart;
      const text = event.fast
        ? this.text.slice(start, end)
        : getScalarValue(this.text, { ...event, valueStart: start, valueEnd: end });
      span = { text, start, end, plain: event.style === SCALAR_STYLE.PLAIN };
    }
    const { text, start, end, plain } = span;
    this.position = end;
    const isQuoted = !plain && /["']/.test(this.text[start - 1]);
    if (valueStart >= 0) this.closed = isQuoted ? end + 1 : end;
    // For libyaml a lone `!` asks to resolve even a quoted scalar, though not a missing one.
    const resolves = tag === '!' ? valueStart >= 0 : plain;
    const name = tag !== undefined && tag !== '!' ? this.tagName(tag) : resolves ? resolveTag(text) : 'str';
    return {
      kind: 'scalar',
      tag: name,
      text,
      plain: plain && tag === undefined,
      children: NO_CHILDREN,
      start,
      end,
      mark: this.markOf(event, start),
      value: undefined,
    };
  }

  private markOf({ tagStart }: { tagStart: number }, start: number): number {
    return tagStart < 0 ? start : this.lifted.rewrite.origin(tagStart);
  }

  private tagName(written: string): string {
    let full = written.slice(2, -1);
    if (!written.startsWith('!<')) {
      const handle = /^!(?:[\w-]*!)?/.exec(written)?.[0] ?? '!';
      full = (this.prefixes.get(handle) ?? handle) + written.slice(handle.length);
    }
    full = full.replace(/%([0-7][\da-f])/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    if (full.startsWith('!')) return full;
    return full.startsWith(STANDARD_TAGS) ? full.slice(STANDARD_TAGS.length) : '!';
  }
}
