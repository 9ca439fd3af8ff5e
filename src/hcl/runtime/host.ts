import type { Place } from '../../base/fault.js';
import type { Random } from '../../semantics/library/random.js';
import type { Value } from '../../semantics/values/object.js';
import type { Watcher } from '../values/python.js';

import type { YamlSyntax } from './yaml-syntax.js';

export interface TemplateFile {
  readonly path: string;
  text(): string;
}

/** All that a template can reach outside itself. */
export interface Host extends Watcher {
  /** The names of the template's variables. */
  readonly names: ReadonlySet<string>;
  /** Asked once for each name, when a render first needs it. */
  variable(name: string): Value;
  /** Functions beside the standard ones. */
  readonly functions: ReadonlyMap<string, (args: Value[], place: Place) => Value>;
  /** Takes a path as the template wrote it. */
  file(path: string): TemplateFile | undefined;
  /** The files below `folder`, by their paths from there. */
  files(folder: string): readonly string[];
  readonly yaml: YamlSyntax;
  /** In milliseconds since 1970. */
  now(): number;
  random(): Random;
  place(file: TemplateFile, offset: number): Place;
  /** A directive at `place` depends on an unknown value, and prints as one. */
  undecided(place: Place): void;
  /** Hears of each stretch of the outermost template's output, in order. */
  wrote(text: string, offset: number, isOwnText: boolean): void;
}
