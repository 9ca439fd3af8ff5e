/** The Python of one minion, or of the master as it works for that minion. Each has modules of its own, as in Salt. */

import { Fault, type Place } from '../../base/fault.js';
import { cited, type Message, say } from '../../base/message.js';
import { kwargsOf } from '../../bridge/foreign.js';
import type { Caller, Link, Stop } from '../../bridge/link.js';
import { normalizeNewlines } from '../../jinja/syntax/parse.js';
import { deepCopy } from '../../semantics/values/copy.js';
import type { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { Float, Tuple, type Unknown } from '../../semantics/values/types.js';
import type { Store } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { outlineOf } from '../files/custom-modules.js';
import { saltObject } from '../functions/salt-object.js';
import type { CodeFile, Folders, Kind } from './folders.js';
import { utility } from './utilities.js';

/** The call that needs an answer if its code cannot run here. */
export interface Question {
  readonly fun: string;
  readonly args: readonly Value[];
  readonly kwargs?: Dict;
}

/** Services that only some calls offer. */
export type Services = Readonly<Record<string, (...values: Value[]) => Value>>;

/** How far Salt's loader gets through the tree's files before it finds one of its own that has the function. */
export type Reach = 'same name' | 'similar name' | 'all';

export const tuple = (...items: Value[]): Tuple => new Tuple(items);

export class Side {
  private number: Value | undefined = undefined;
  private link: Link | undefined = undefined;
  private readonly found = new Map<string, boolean | Message>();

  /** `openLink` starts Python, so it is called only once there is something to run. */
  constructor(
    readonly folders: Folders,
    private readonly openLink: () => Link,
  ) {}

  /** Whether the loader has `module.function`, or else why its module did not load. */
  find(context: RenderContext, kind: Kind, name: string, reach: Reach = 'all'): boolean | Message {
    if (this.folders.modulesOf(kind).length === 0) return false;
    // Whether a module loads may depend on the minion.
    context.effect();
    const key = `${kind} ${name}`;
    let found = this.found.get(key);
    if (found === undefined) {
      const result = this.call(context, { fun: name, args: [] }, 'find', [kind, name, reach]);
      found = result instanceof Tuple ? this.reasonOf(context, name, result) : result === true;
      this.found.set(key, found);
    }
    return found;
  }

  /** Runs one of the services in services.py. */
  call(
    context: RenderContext,
    question: Question,
    verb: string,
    values: Value[],
    services?: Services,
  ): Value {
    // It may read the clock or draw a number where we cannot see it.
    context.effect();
    if (context.ledger) {
      // Any module may have a part in the result, and may use what an earlier call gave it.
      for (const { file } of this.folders.files.values()) context.loaded(file);
      context.ledger.recallAll();
    }
    const caller = new Call(context, this, question, services);
    this.link ??= this.openLink();
    this.number ??= this.link.call('add_side', this.description(context), caller);
    return this.link.call(verb, [this.number, ...values], caller);
  }

  placeOf(path: string, line: number): Place {
    const code = this.folders.files.get(path);
    if (!code) return { file: path.slice(path.lastIndexOf('/') + 1), line };
    return {
      file: code.label,
      line,
      inPillar: code.secret,
      get source() {
        return code.secret ? undefined : normalizeNewlines(code.file.text());
      },
      get secretSource() {
        return code.secret ? normalizeNewlines(code.file.text()) : undefined;
      },
    };
  }

  /** Salt only logs the error of a module that fails to load, and its functions are then missing. */
  private reasonOf(context: RenderContext, name: string, { items: [reason, where] }: Tuple): Message {
    const module = name.slice(0, name.indexOf('.'));
    if (!(where instanceof Tuple))
      return say`is not available, since '${module}' does not load: ${reason as string}`;
    const place = this.placeOf(where.items[0] as string, where.items[1] as number);
    context.warn(
      'module_error',
      say`Salt leaves out '${module}', which fails to load: ${reason as string}`,
      place,
    );
    return say`is not available, since ${place.file} fails to load on line ${cited(place.line)}: ${reason as string}`;
  }

  private description(context: RenderContext): Value[] {
    const { byKind, files } = this.folders;
    const { now, seed = null } = context.request;
    return [
      new Tuple([...byKind].map(([kind, folders]) => tuple(kind, new Tuple(folders)))),
      new Tuple([...files].map(([path, { file, withheld }]) => tuple(path, withheld ? null : file.hash))),
      now === undefined ? null : new Float(context.now()),
      seed,
      context.release.prefersModuleOpts,
    ];
  }
}

class Call implements Caller {
  private readonly question: Question;

  constructor(
    readonly view: RenderContext,
    private readonly side: Side,
    { fun, args, kwargs }: Question,
    private readonly services: Services = {},
  ) {
    // The code may change its arguments before it is stopped. A plain render that needs an answer is run again, traced.
    this.question = view.trace
      ? { fun, args: deepCopy([...args]), kwargs: kwargs && deepCopy(kwargs) }
      : { fun, args, kwargs };
  }

  get unknown(): Unknown | undefined {
    return this.view.journal.unknown;
  }

  root(name: string): Dict {
    return this.view[name as Store];
  }

  placeOf(path: string, line: number): Place {
    return this.side.placeOf(path, line);
  }

  log(level: string, message: string, place: Place): void {
    this.at(place, () => this.view.log(level, message));
  }

  doubt({ fun }: Unknown): void {
    this.view.warn('unknown_branch', say`${this.question.fun} got data that lacks whatever ${fun} would add`);
  }

  serve(verb: string, values: Value[], place: Place | undefined): Value {
    const context = this.view;
    const [name, args, pairs] = values as [string, Tuple, Tuple];
    switch (verb) {
      case 'source':
        return sourceOf(this.side.folders.files.get(name) as CodeFile);
      case 'outline':
        return this.outline(name, values[1] as string);
      case 'entry':
        return this.entry(name as Store, args);
      case 'has':
        return saltObject(context).contains?.(name) ?? false;
      case 'call':
        return this.at(place, () => context.call(name, [...args.items], kwargsOf(pairs)));
      case 'utility':
        return this.at(place, () => utility(context, name, [...args.items], kwargsOf(pairs)));
      default:
        return this.at(place, () => this.services[verb](...values));
    }
  }

  stopped({ kind, detail, places }: Stop): Value {
    const { fun, args, kwargs } = this.question;
    if (kind === 'unsupported') throw new Fault('unsupported', say`${fun} ${detail}`);
    const why = {
      host: say`it ${detail}`,
      library: say`it uses ${detail}, which the interpreter of saltern.python lacks`,
      withheld: say`the request's files change ${this.placeOf(detail, 1).file}, and Python in a request never runs`,
    }[kind];
    return this.at(places[0], () => this.view.ask(fun, args, kwargs, why));
  }

  /** What a module that was stopped as it loaded would define: its names, its functions, and whether there may be more. */
  private outline(path: string, stem: string): Value {
    const { file } = this.side.folders.files.get(path) as CodeFile;
    const { names, functions, open } = outlineOf({ file, stem });
    return tuple(tuple(...names), tuple(...functions.keys()), open);
  }

  /** The value in a tuple, which is empty if there is none. */
  private entry(store: Store, key: Value): Value {
    const context = this.view;
    context.read(store, [key]);
    // The options get the pillar only once it is compiled.
    const value = store === 'opts' && key === 'pillar' ? context.pillar : context[store].get(key);
    return value === undefined ? (context[store].unseen ?? tuple()) : tuple(value);
  }

  private at<T>(place: Place | undefined, work: () => T): T {
    const { journal, saltenv } = this.view;
    return place ? journal.within({ saltenv, place: () => place }, work) : work();
  }
}

/** A minion may well load a file that we cannot read, so Python must not take this for a broken module. */
function sourceOf({ file }: CodeFile): string {
  try {
    return file.text();
  } catch (error) {
    throw isPyError(error) ? new Fault('unsupported', error.detail) : error;
  }
}
