/** The task that finds the files with Jinja, also those that no test loads, and covers each. */
import { Fault } from '../../../base/fault.js';
import type { MaskLevel } from '../../../base/mask-level.js';
import { say } from '../../../base/message.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { loadingOf } from '../../../salt/analysis/reading/syntax.js';
import { Reach, type Reached } from '../../../salt/context/reached.js';
import { textOrNothing } from '../../../salt/files/faults.js';
import { templateOf } from '../../../salt/renderers/jinja/programs.js';
import type { Host } from '../../../service/host.js';
import { listSlsFiles, readTreeOf } from '../../check/lines/files.js';
import { keyOf } from '../../check/lines/located.js';
import { inSession } from '../../check/lines/session.js';
import { isNeverDeployed } from '../../discover/survey.js';
import { plainText } from '../../sources.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import { coverFile } from './file.js';
import type { FileCoverage, TestCoverage } from './report.js';

/** A map may load these by a name that is all computed, so that no reading leads to them. */
const BY_NAME = /\.(jinja2?|j2)$|(^|\/)parameters\/.*\.ya?ml$/;

interface Input {
  readonly view: View;
  readonly mask?: MaskLevel;
  readonly reached: readonly Reached[];
  readonly withTexts: boolean;
}

export function coverFiles(input: Input, host: Host): Pick<TestCoverage, 'files' | 'left_out'> {
  const { view, mask, reached, withTexts } = input;
  const setting = { view, mask };
  const workspace = Workspace.of(view, host);
  const [tree, listed] = [readTreeOf(setting, host), listSlsFiles({ ...setting, given: [] }, host)];
  if (!tree || !listed)
    throw new Fault('limit', say`there is no coverage, since reading the tree passes a limit`);
  const reach = new Reach().add(reached);
  const paths = [...listed.files, ...reached].flatMap(({ root, file }) => (root === 'states' ? [file] : []));
  paths.push(...workspace.pathsOf(false).filter((path) => BY_NAME.test(path) && !isNeverDeployed(path)));
  const outcome = inSession(setting, host, (session) => {
    const [files, others]: [FileCoverage[], string[]] = [[], []];
    for (const path of [...new Set(paths)].sort()) {
      const file = workspace.fileAt(path, false);
      // A state's `contents` is a template too, but no file.
      if (!file) continue;
      const read = tree.byKey.get(keyOf({ root: 'states', file: path }));
      const isTemplate = !read || reach.of('states', path) !== undefined;
      const loading = read?.loading ?? (isTemplate ? loadingOf(session, file, 'template') : undefined);
      if (!loading) {
        others.push(path);
        continue;
      }
      const template = orElse(
        () => templateOf(null, file, { ...loading, secret: false }),
        () => undefined,
      );
      const text = plainText(textOrNothing(file));
      const isSecret = !session.mask.allowsExcerpt({ file: path, line: 1, source: text });
      const covered = coverFile(path, text, template, reach.get('states', path), isSecret);
      files.push({ ...covered, text: withTexts && !isSecret ? text : undefined });
    }
    return { files, left_out: others };
  });
  if (outcome.fault) throw outcome.fault;
  return outcome.value;
}
