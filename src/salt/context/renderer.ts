/** What goes through a render pipe such as `jinja|yaml`. */

import type { SourceMap } from '../../jinja/runtime/source-map.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Span } from '../data/masking/needles.js';
import type { SourceFile, Tree } from '../files/site.js';
import type { PrintedName } from './placeholders.js';
import type { RenderContext } from './render-context.js';

/** A file, and all that a renderer needs to render it. */
export interface Job {
  readonly saltenv: string;
  readonly file: SourceFile;
  /** Where its imports come from. */
  readonly tree: Tree;
  /** Whether its text, and that of its imports, must stay out of excerpts. */
  readonly secret: boolean;
  /** What Salt gives it, beside `salt`, `grains`, `pillar` and `opts`. */
  readonly variables: Dict;
  /** The request's own `context`, which is among `variables` too. */
  readonly context?: Dict;
  /** The keywords that a user had Salt pass to each renderer, as a pillar include's `defaults` are. */
  readonly keywords?: Dict;
  /** For a managed file: the low chunk of its state. */
  readonly chunk?: Dict;
  /** What the `default` profile fills in where Salt leaves a blank. Using one gives `not_in_salt`. */
  readonly additions: () => Dict;
  /** With it, the result may have placeholders for the host's names (placeholders.ts). */
  readonly takesPlaceholder?: TakesPlaceholder;
  /** Where Jinja notes the names that it prints. The file cache hears nothing of those. */
  readonly printedNames?: PrintedName[];
}

/** Whether the text that `path` leads to in a file's data may have a placeholder. */
export type TakesPlaceholder = (path: readonly Value[]) => boolean;

/** A run of a public file that no other render started. Masking may repeat it. */
export interface Render {
  /** That of the job's file. */
  readonly path: string;
  readonly chunk: Job['chunk'];
  /** As it was before the render. Where that was kept, it is made only on demand. */
  job: Job;
  readonly pipe: string;
  /** It may have placeholders for the host's names. */
  output?: string;
}

export interface Text {
  readonly text: string;
  /** Only in a traced render, and only for a template's output. */
  readonly map: SourceMap | undefined;
  /** Whether Salt hands it on as a `str`. Its own template engines hand on a stream. */
  readonly isString?: boolean;
  /** The dict or list that the whole text was serialized from. */
  readonly data?: Value;
  /** For a Ledger that cannot follow the engine's steps: the stretches that are the template's own text, in order. */
  readonly spelled?: readonly Span[];
}

/** A stage's result that is no longer text. */
export class Data {
  constructor(readonly value: Value) {}
}

/** One stage of a pipe. To add one, write a file in renderers/ and list it in renderers/registry.ts. */
export interface Renderer {
  /** As a shebang or a request's `renderer` names it. */
  readonly name: string;
  /** Only for a template engine: the endings of the file templates that it renders when no `renderer` is given. */
  readonly extensions?: readonly string[];
  /** The names that Salt's renderer takes for itself, and that fail among a job's `keywords`. */
  readonly takes?: readonly string[];
  /**
   * If `input` is text, `job.file` holds that text too. `argline` is what follows the name in the pipe.
   * Fails with a Fault.
   */
  run(input: Text | Data, job: Job, context: RenderContext, argline: string): Text | Data;
}

/** What a whole pipe gave. */
export interface Rendered {
  /** Absent if the pipe ends in text. */
  readonly data?: Value;
  /** The template engine's output. */
  readonly text?: string;
  /** Of `text`, in a traced render, if the engine keeps one. */
  readonly map?: SourceMap;
  /** Whether both have placeholders, which only a job that `takesPlaceholder` gets. */
  readonly hasPlaceholders?: boolean;
}
