/**
 * What an expression gives at a place, for the chosen minion. The file may not render yet, and that minion may never
 * get there. So a small template is made of only the statements that the expression rests on, and that is rendered.
 */
import type { Extent } from '../../../base/lines.js';
import { type AnyNode, children, findAll, targetNodes } from '../../../jinja/compiler/walk.js';
import type { Body, LexerOptions, Stmt } from '../../../jinja/syntax/nodes.js';
import { blockTag } from '../../../jinja/syntax/recover.js';
import { Undefined } from '../../../jinja/undefined.js';
import { mapJob, slsJob, templateJob } from '../../../salt/context/jobs.js';
import type { RenderContext } from '../../../salt/context/render-context.js';
import type { Job } from '../../../salt/context/renderer.js';
import { Faults } from '../../../salt/files/faults.js';
import { inlineFile } from '../../../salt/files/overlay.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { pillarContext } from '../../../salt/pillar/context.js';
import type { Value } from '../../../semantics/values/object.js';
import type { Draft } from './draft.js';
import { variablesFromState } from './given.js';
import type { Found } from './members.js';
import type { Placed } from './tag.js';
import { writtenPillar } from './written-pillar.js';

const FOUND = '_found';
const CHANGING = /^(update|append|extend|insert|setdefault|pop|remove|add)$/;

/** One value for each round of the loops around the place. None if it cannot be worked out. */
export function valuesAt(draft: Draft, placed: Placed): Found {
  const { session, root } = draft;
  const slice = new Slice(placed, draft.options);
  if (slice.needsCaller) return { own: [] };
  session.compilePillar(new Faults());
  const file = inlineFile(draft.file.path, draft.header + slice.text);
  const run = (context: RenderContext, job: Job): Value[] => {
    const found: Value[] = [];
    draft.attempt(() =>
      context.render({ ...job, variables: job.variables.copy().set(FOUND, found) }, 'jinja'),
    );
    return found.filter((value) => !(value instanceof Undefined));
  };
  const context = root === 'pillar' ? pillarContext(session) : session;
  const job = jobOf(draft, context, file, slice.needed);
  const own = run(context, job);
  if (root === 'pillar' || !/\bpillar\b/.test(slice.text)) return { own };
  return { own, written: run(session.forPillar(writtenPillar(session), session.opts), job) };
}

function jobOf(draft: Draft, context: RenderContext, file: SourceFile, needed: ReadonlySet<string>): Job {
  const { saltenv } = context;
  const pillarTree = draft.root === 'pillar' ? draft.tree : undefined;
  if (draft.isSls || pillarTree)
    return slsJob(context, { saltenv, sls: slsNameOf(file.path), file, pillarTree, context: draft.context });
  const given = draft.context ?? variablesFromState(draft, needed);
  return given ? templateJob(context, { saltenv, file, context: given }) : mapJob(context, { saltenv, file });
}

/** The template is put together from the place outwards, since each statement that is taken needs further names. */
class Slice {
  readonly needed = new Set<string>();
  /** Whether it rests on a macro's argument that has no default. */
  needsCaller = false;
  text: string;
  private readonly source: string;

  constructor(
    private readonly placed: Placed,
    private readonly options: LexerOptions,
  ) {
    const { read, node } = placed;
    this.source = read.outline.source;
    this.text = blockTag(`do ${FOUND}.append(${this.codeOf(node)})`, options);
    this.need([node]);
    this.take(read.outline.body);
  }

  /** Takes what is needed of `body`, which holds the place. */
  private take(body: Body): void {
    const { at } = this.placed;
    const around = body.find(({ start, end }) => start <= at && at < end);
    if (around) this.enter(around);
    // One of Salt's tags may stand for several statements.
    let taken = Infinity;
    for (const statement of body.filter(({ end }) => end <= at).reverse()) {
      if (statement.end > taken || !this.isNeeded(statement)) continue;
      taken = statement.start;
      const tag = body.filter(({ start, end }) => start >= statement.start && end <= statement.end);
      const outputs = outputsOf(statement);
      this.need(tag, outputs);
      this.text = `${this.codeOf(statement, outputs)}\n${this.text}`;
    }
  }

  /** The conditions around the place are taken to hold. */
  private enter(statement: Stmt): void {
    const { at } = this.placed;
    const body = bodiesOf(statement).find((one) => one.some(({ start, end }) => start <= at && at < end));
    if (!body) return;
    this.take(body);
    if (statement.kind === 'For' && body === statement.body) {
      const { target, iter } = statement;
      if (!this.needed.has('loop') && !this.stores(targetNodes(target))) return;
      this.wrap(`for ${this.codeOf(target)} in (${this.codeOf(iter)})`, 'endfor');
      this.need([iter]);
    } else if (statement.kind === 'With') {
      for (const [index, target] of statement.targets.entries())
        if (this.stores(targetNodes(target))) this.bind(target, statement.values[index]);
    } else if (statement.kind === 'Macro' || statement.kind === 'CallBlock') {
      const { args, defaults } = statement;
      for (const [index, arg] of args.entries()) {
        const value = defaults[index - args.length + defaults.length];
        if (!this.needed.has(arg.name)) continue;
        if (value) this.bind(arg, value);
        else this.needsCaller = true;
      }
    }
  }

  private bind(target: Extent, value: AnyNode): void {
    this.wrap(`with ${this.codeOf(target)} = ${this.codeOf(value)}`, 'endwith');
    this.need([value]);
  }

  private wrap(opening: string, closing: string): void {
    this.text = blockTag(opening, this.options) + this.text + blockTag(closing, this.options);
  }

  /** Whether it binds a needed name, or may change that name's value. */
  private isNeeded(statement: Stmt): boolean {
    switch (statement.kind) {
      case 'Import':
        return this.needed.has(statement.target);
      case 'FromImport':
        return statement.names.some(({ alias }) => this.needed.has(alias));
      case 'Macro':
        return this.needed.has(statement.name);
      case 'ExprStmt':
        return this.reads(statement.node);
      case 'Assign':
      case 'AssignBlock': {
        const { target } = statement;
        const changed = findAll([statement], 'Getattr').filter(({ attr }) => CHANGING.test(attr));
        if (target.kind === 'NSRef') return this.needed.has(target.name);
        return this.stores(targetNodes(target)) || changed.some(({ node }) => this.reads(node));
      }
      default:
        return bodiesOf(statement).some((body) => body.some((inner) => this.isNeeded(inner)));
    }
  }

  private stores(targets: readonly AnyNode[]): boolean {
    return findAll(targets, 'Store').some(({ name }) => this.needed.has(name));
  }

  private reads(node: AnyNode): boolean {
    return findAll([node], 'Name').some(({ name }) => name !== 'salt' && this.needed.has(name));
  }

  private need(nodes: readonly AnyNode[], except: readonly AnyNode[] = []): void {
    for (const node of nodes) {
      if (node.kind === 'Name') this.needed.add(node.name);
      else if (!except.includes(node)) this.need(children(node), except);
    }
  }

  private codeOf({ start, end }: Extent, leftOut: readonly Extent[] = []): string {
    const starts = [start, ...leftOut.map((part) => part.end)];
    return starts.map((from, index) => this.source.slice(from, leftOut[index]?.start ?? end)).join('');
  }
}

function bodiesOf(statement: Stmt): Body[] {
  if (statement.kind === 'If')
    return [statement.body, ...statement.elif.map(({ body }) => body), statement.orElse];
  if (statement.kind === 'For') return [statement.body, statement.orElse];
  return 'body' in statement ? [statement.body] : [];
}

/** What a branch or a loop writes, in order. It is of no use here, and could fail. */
function outputsOf(statement: Stmt): Stmt[] {
  if (statement.kind === 'Output') return [statement];
  return statement.kind === 'If' || statement.kind === 'For'
    ? bodiesOf(statement).flat().flatMap(outputsOf)
    : [];
}
