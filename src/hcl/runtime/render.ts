/** A whole template: the outermost one, and those that `templatefile` and `templatestring` bring in. */

import { Fault, limitIfOverflow, type Place } from '../../base/fault.js';
import { limits, overLimit } from '../../base/limits.js';
import { say } from '../../base/message.js';
import type { Caller } from '../functions/define.js';
import type { Node } from '../syntax/nodes.js';
import { parseTemplate } from '../syntax/parse.js';
import { references } from '../syntax/references.js';
import { fromPython } from '../values/python.js';
import { DYNAMIC, STRING } from '../values/types.js';
import { Computed, type HclValue, type Mapping, stringOf } from '../values/value.js';
import { missing } from './access.js';
import { call } from './call.js';
import { Evaluator, type Output } from './evaluate.js';
import type { Host, TemplateFile } from './host.js';
import { Run } from './run.js';

class TemplateRun extends Run {
  constructor(
    readonly host: Host,
    /** A template in a string is a value, which may be a secret. So all of it has the place of its call. */
    private readonly source: TemplateFile | Place,
    /** How many templates this one is inside. */
    readonly depth = 0,
  ) {
    super();
  }

  override undecided(at: number): void {
    this.host.undecided(this.place(at));
  }

  place(offset: number): Place {
    return 'path' in this.source ? this.host.place(this.source, offset) : this.source;
  }
}

/** The text that OpenTofu's `templatefile` gives. Fails with a Fault that has its place. */
export function renderTemplate(file: TemplateFile, host: Host): string {
  const run = new TemplateRun(host, file);
  const variables = new Map<string, HclValue>();
  const scope = (name: string): HclValue => {
    if (!variables.has(name)) variables.set(name, fromPython(host.variable(name), host));
    return variables.get(name) as HclValue;
  };
  const output: Output = { text: '', known: true, wrote: host.wrote.bind(host) };
  return located(run, () => {
    evaluatorFor(run).write(checked(file.text(), host.names), scope, output);
    return stringOf(output.text);
  });
}

function evaluatorFor(run: TemplateRun): Evaluator {
  return new Evaluator(run, (node, evaluate) => {
    const place = (): Place => run.place(node.at);
    const caller: Caller = {
      host: run.host,
      place,
      render: (template, variables) => renderInner(run, place, template, variables),
    };
    return call(run, caller, node, evaluate);
  });
}

function renderInner(
  outer: TemplateRun,
  from: () => Place,
  template: TemplateFile | string,
  variables: Mapping,
): HclValue {
  const isString = typeof template === 'string';
  if (outer.depth >= limits().recursion && !outer.onlyForType)
    throw overLimit('recursion', say`templates nest too deeply`);
  const run = new TemplateRun(outer.host, isString ? from() : template, outer.depth + 1);
  const work = (): HclValue => {
    const root = checked(isString ? template : template.text(), new Set(variables.keys));
    // A template may call itself behind a condition, so one in a branch that is not taken must not run.
    if (outer.onlyForType) return new Computed(root.kind === 'parentheses' ? DYNAMIC : STRING);
    const value = evaluatorFor(run).value(root, (name) => variables.entries.get(name) as HclValue);
    if (run.fault) throw run.fault;
    return value;
  };
  try {
    return located(run, work);
  } catch (error) {
    if (error instanceof Fault && !isString) error.chain.unshift(from());
    throw error;
  }
}

/** Every variable must exist, even one in a branch that is not taken, or inside `try`. */
function checked(text: string, names: ReadonlySet<string>): Node {
  const root = parseTemplate(text);
  for (const { name, at } of references(root)) {
    if (!names.has(name))
      throw Object.assign(missing(say`there is no variable '${name}'`, name, names), { offset: at });
  }
  return root;
}

/** Fails with the first failure of `work`, which is placed in the run's file. */
function located<T>(run: TemplateRun, work: () => T): T {
  try {
    const result = work();
    if (run.fault) throw run.fault;
    return result;
  } catch (thrown) {
    const error = run.fault ?? limitIfOverflow(thrown);
    if (error instanceof Fault) error.place ??= run.place(error.offset ?? 0);
    throw error;
  }
}
