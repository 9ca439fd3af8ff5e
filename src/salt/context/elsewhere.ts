/** A file that lives elsewhere is a call to the master, whose answer is the file's text. */

import { Fault, type Place } from '../../base/fault.js';
import { type Message, say, term } from '../../base/message.js';
import { textOf, Unknown, Unseen } from '../../semantics/values/types.js';
import type { Root } from '../files/elsewhere.js';
import { inlineFile } from '../files/overlay.js';
import { asSent } from '../files/pillar-files.js';
import { type SourceFile, type Tree, WHY_ELSEWHERE } from '../files/site.js';
import { findFile, pathsOfSls } from '../files/sls.js';
import type { Gap } from './journal.js';
import type { RenderContext } from './render-context.js';

const CALLS = { states: 'state_file', pillar: 'pillar_file' } as const;

/** A file that `tree` lacks. */
export interface Sought {
  readonly tree: Tree | undefined;
  /** Each path that it may have. */
  readonly paths: readonly string[];
  readonly root?: Root;
  /** Whether Salt goes on without it, as under `ignore missing`. */
  readonly isOptional?: boolean;
}

/** Nothing if the file is simply missing. */
export function findGap(
  context: RenderContext,
  { tree, paths, root = 'states', isOptional }: Sought,
): Gap | undefined {
  for (const path of paths) {
    // Only the config can keep an exact render from what Salt makes of the files as they are.
    const reason = context.elsewhere(isOptional && !context.takesUnknowns ? undefined : tree, path, root);
    if (reason) return { path, root, reason };
  }
  return undefined;
}

/** Whether an SLS of the states that `tree` lacks may be on the master all the same. */
export function isSlsElsewhere(context: RenderContext, tree: Tree | undefined, sls: string): boolean {
  return findGap(context, { tree, paths: pathsOfSls(sls) }) !== undefined;
}

export function describeGap({ path, reason }: Gap): Message {
  return say`the text of ${path} is not here: ${term(WHY_ELSEWHERE[reason])}`;
}

/** The file, if an answer has its text, or else an unknown value. Fails with `needs_answer` in an exact render. */
export function askForFile(
  context: RenderContext,
  gap: Gap,
  place = context.journal.running?.place(),
): SourceFile | Unseen {
  const { journal, saltenv } = context;
  const fun = CALLS[gap.root];
  try {
    const answer = journal.within({ saltenv, place: () => place }, () =>
      context.ask(fun, [gap.path], undefined, describeGap(gap)),
    );
    if (answer instanceof Unknown) {
      journal.gaps.push({ ...gap, place });
      return new Unseen(fun);
    }
    const text = textOf(answer);
    if (text === undefined) throw new Fault('bad_request', `the answer for ${fun} must be the file's text`);
    return asSent(inlineFile(gap.path, text));
  } catch (error) {
    if (error instanceof Fault) error.place ??= place;
    throw error;
  }
}

/** Nothing unless `file` is here only as ciphertext. */
export function gapIn(file: SourceFile, root: Root): Gap | undefined {
  return file.isEncrypted ? { path: file.path, root, reason: 'encrypted' } : undefined;
}

/** `file`, or as `askForFile` if it is here only as ciphertext. */
export function unlocked(
  context: RenderContext,
  file: SourceFile,
  root: Root = 'states',
  place?: Place,
): SourceFile | Unseen {
  const gap = gapIn(file, root);
  return gap ? askForFile(context, gap, place) : file;
}

/** For a function that goes on without the file: the tree's own, else as `askForFile` if it lives elsewhere. */
export function optionalFile(
  context: RenderContext,
  tree: Tree | undefined,
  path: string,
): SourceFile | Unseen | undefined {
  const own = tree && findFile(tree, path);
  const gap = own ? gapIn(own, 'states') : findGap(context, { tree, paths: [path], isOptional: true });
  return gap ? askForFile(context, gap) : own;
}
