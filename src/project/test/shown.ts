import type { MaskLevel } from '../../base/mask-level.js';
import { whereaboutsOf } from '../../salt/data/masking/origins.js';
import { type Hidden, Redactor, type Source } from '../../salt/data/masking/redactor.js';
import type { SlsName } from '../../salt/files/sls.js';
import { isSaltName } from '../../salt/releases/names.js';
import type { Session } from '../../salt/session/session.js';
import type { ManagedFile } from '../../salt/states/managed.js';
import { str } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';

/** The results of a session as a reader may see them. Ask it only once the renders are done, since they bring secrets. */
export class Shown {
  private made: { side: Hidden; redactor: Redactor } | undefined;

  constructor(
    private readonly session: Session,
    private readonly level: MaskLevel,
    private readonly run?: readonly SlsName[],
  ) {}

  /** A value of the state `chunk`, under the argument `under`. */
  inState(value: Value, chunk: Dict, under: string): Value {
    return this.redactor.value(value, this.sourceOf(chunk, under));
  }

  /** The name of a state's module, function or argument. */
  name(name: Value | undefined, chunk: Dict): string {
    return this.redactor.name(str(name ?? null), this.sourceOf(chunk));
  }

  /** Such as `file.managed`. */
  call(chunk: Dict): string {
    return `${this.name(chunk.get('state'), chunk)}.${this.name(chunk.get('fun'), chunk)}`;
  }

  /** Such as `file: motd`, as a requisite names it. One of several `names` has that after it. */
  label(chunk: Dict, withName = false): string {
    const id = str(this.inState(chunk.get('__id__') ?? null, chunk, ''));
    const name = withName ? ` (${str(this.inState(chunk.get('name') ?? null, chunk, 'name'))})` : '';
    return `${this.name(chunk.get('state'), chunk)}: ${id}${name}`;
  }

  /** The path of a state's file on the minion. */
  path({ name, file }: ManagedFile, chunk: Dict): string {
    const beside = file && [`salt://${file.path}`];
    return this.redactor.text(name, { ...this.sourceOf(chunk, 'name'), beside });
  }

  /** The path in the roots of a state's source. */
  source(path: string, chunk: Dict): string {
    return this.redactor.text(`salt://${path}`, { ...this.sourceOf(chunk, 'source'), beside: [path] });
  }

  contents(text: string, { name, file, templated }: ManagedFile, chunk: Dict): string {
    const paths = file ? [name, file.path] : [name];
    return this.redactor.file(text, paths, this.sourceOf(chunk), file && !templated ? undefined : chunk);
  }

  /** A part of the pillar. */
  inPillar(value: Value): Value {
    return this.redactor.value(value, { side: this.ready.side, isData: true });
  }

  /** What the session's latest render made, where that is no state's. */
  inRender(value: Value): Value {
    return this.redactor.value(value, { side: this.ready.side, isLatest: true });
  }

  private get redactor(): Redactor {
    return this.ready.redactor;
  }

  private sourceOf(chunk: Dict, under?: string): Source {
    return { side: this.ready.side, ...whereaboutsOf(chunk), under };
  }

  private get ready(): { side: Hidden; redactor: Redactor } {
    if (this.made) return this.made;
    const { session, level, run } = this;
    const side: Hidden = {
      values: session.secrets.values(level),
      isSecretFile: (path) => level !== 'none' && session.secrets.isListed(path),
      isSaltName: (name) => isSaltName(session.release.tables, name),
      origins: (lookout) => session.origins(lookout, run && (() => run)),
    };
    this.made = { side, redactor: new Redactor([side]) };
    return this.made;
  }
}
