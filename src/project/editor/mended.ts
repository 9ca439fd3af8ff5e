/** A file that is being typed in does not parse. Questions about its other lines go to a View in which it does. */
import { readBare } from '../../salt/analysis/reading/index.js';
import { textOrNothing } from '../../salt/files/faults.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { pack, unpack } from '../../service/pack.js';
import { inSession } from '../check/lines/session.js';
import type { Minion } from '../check/plan.js';
import { findIn } from '../index/tree.js';
import type { View } from '../view.js';
import { Draft } from './completion/draft.js';
import type { RootFile } from './question.js';

/**
 * With spaces in place of the file's broken tags, so that positions hold. Nothing if it parses. A pillar file is never
 * mended, since the broken tag may be the one that shows a value to be a secret.
 */
export function mendedView(asked: RootFile & { view: View }, minion: Minion, host: Host): View | undefined {
  const { view, root, file: path } = asked;
  if (root === 'pillar') return undefined;
  const outcome = inSession({ view, minion }, host, (session) => {
    const [tree, file] = findIn(session, asked) ?? [];
    if (!tree || !file || textOrNothing(file) === '' || readBare(session, tree, root, file).parses)
      return undefined;
    return new Draft(session, tree, root, file).mended();
  });
  if (outcome.fault || outcome.value === undefined) return undefined;
  const files = view.files ? (unpack(view.files) as Dict) : new Dict();
  return { ...view, files: pack(files.set(path, outcome.value)), key: `${view.key} mended ${path}` };
}
