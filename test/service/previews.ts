import { DiffReport } from '../../src/project/preview/diff/report.js';
import { compareMinion, planOf } from '../../src/project/preview/diff/tasks.js';
import { compareFiles } from '../../src/project/preview/ledger.js';
import { loadJson } from '../../src/semantics/json/index.js';

/** The JSON of `/diff`, in this process. `known` adds to what is known of the minions, such as `madeUp`. */
export function diffText(site, body, known = {}) {
  const { question, minions } = planOf(
    loadJson(JSON.stringify({ from: {}, minions: [{ id: 'web1' }], ...body })),
  );
  const ledger = compareFiles(question, minions, [site, site], false);
  const report = new DiffReport(Infinity, { ...ledger, ...known });
  for (const minion of minions) report.add(minion.id, compareMinion(question, minion, [site, site], ledger));
  return report.json('a', 'b');
}

export function diffOf(site, body, known = {}) {
  return JSON.parse(diffText(site, body, known));
}

/** The heading of each file, by its path. A pillar file's starts with `pillar/`. */
export function headings({ files }) {
  return Object.fromEntries(
    Object.entries(files).flatMap(([heading, list]) =>
      list.map(({ root, file }) => [root === 'pillar' ? `pillar/${file}` : file, heading]),
    ),
  );
}

/** A side with these files in place. Those under `pillar/` go to the pillar. */
export function sideOf(files) {
  const part = (isPillar) =>
    Object.entries(files).flatMap(([path, text]) =>
      path.startsWith('pillar/') === isPillar ? [[path.replace(/^pillar\//, ''), text]] : [],
    );
  const [states, pillar] = [part(false), part(true)];
  return {
    files: states.length > 0 ? Object.fromEntries(states) : undefined,
    pillar_files: pillar.length > 0 ? Object.fromEntries(pillar) : undefined,
  };
}

/** As `siteOf` takes them. */
export function mounted(files) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path.startsWith('pillar/') ? path : `states/${path}`, text]),
  );
}
