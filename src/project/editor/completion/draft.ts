/** The file that is being typed in. */
import { BOM } from '../../../base/lines.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import type { LexerOptions } from '../../../jinja/syntax/nodes.js';
import { normalizeNewlines } from '../../../jinja/syntax/parse.js';
import { blanked, recover } from '../../../jinja/syntax/recover.js';
import { ReadFile } from '../../../salt/analysis/reading/files.js';
import { Names } from '../../../salt/analysis/reading/given.js';
import { type Root, roleOf } from '../../../salt/analysis/reading/roles.js';
import { loadingOf } from '../../../salt/analysis/reading/syntax.js';
import { inlineFile } from '../../../salt/files/overlay.js';
import type { SourceFile, Tree } from '../../../salt/files/site.js';
import { forImports } from '../../../salt/renderers/jinja/loading.js';
import type { Loading } from '../../../salt/renderers/jinja/programs.js';
import type { Session } from '../../../salt/session/session.js';
import type { Dict } from '../../../semantics/values/dict.js';

export class Draft {
  /** With `\n` for each line ending and no BOM. All offsets count in it. */
  readonly text: string;
  /** Absent if the file is no Jinja. */
  readonly loading: Loading | undefined;
  /** The line `#jinja2: ...`, which is spaces in `text`. */
  readonly header: string = '';
  private readonly headerAt: number;

  constructor(
    readonly session: Session,
    readonly tree: Tree,
    readonly root: Root,
    readonly file: SourceFile,
    /** Variables that the caller gives it, in place of any state's. */
    readonly context?: Dict,
  ) {
    const source = normalizeNewlines(file.text());
    const text = source.startsWith(BOM) ? source.slice(1) : source;
    const loading = loadingOf(session, file, this.isSls ? 'state' : 'template');
    const [start, end] = loading?.omitted ?? [0, 0];
    this.header = text.slice(start, end);
    this.headerAt = start;
    this.text = text.slice(0, start) + blanked(this.header) + text.slice(end);
    this.loading = loading && forImports(loading);
  }

  get isSls(): boolean {
    return /\.sls$|^pillar\.example$/.test(this.file.path);
  }

  /** Whether it lies where trees keep the sources of their managed files. */
  get isAmongFiles(): boolean {
    return !this.isSls && /(^|\/)(files|templates)\//.test(this.file.path);
  }

  /** For a Jinja file only. */
  get options(): LexerOptions {
    return (this.loading as Loading).syntax.options;
  }

  /** The file as it reads with `text` in place of the stretch from `start` to `end`, and with its mistakes mended. */
  readWith(start: number, end: number, text: string): ReadFile {
    const { loading, session, tree, root } = this;
    const typed = this.text.slice(0, start) + text + this.text.slice(end);
    const file = inlineFile(this.file.path, this.recovered(typed));
    return new ReadFile(file, tree, root, roleOf(session, file, root), loading, new Names());
  }

  /** The whole file, with its mistakes mended. */
  mended(): string {
    const [text, at] = [this.recovered(this.text), this.headerAt];
    return text.slice(0, at) + this.header + text.slice(at + this.header.length);
  }

  private recovered(text: string): string {
    const { loading } = this;
    return loading ? recover(text, loading.syntax.options, loading.dialect.tags).text : text;
  }

  /** What `render` gives. Nothing if it fails. */
  attempt<T>(render: () => T): T | undefined {
    return orElse(render, (fault) => {
      // Only a traced render can go on with an unknown value, and this failure brings one about.
      if (fault.code === 'needs_answer' && this.session.mode === 'plain') throw fault;
      return undefined;
    });
  }
}
