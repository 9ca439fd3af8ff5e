import { Fault } from '../../../base/fault.js';
import { mapJob } from '../../../salt/context/jobs.js';
import { requireFile } from '../../../salt/files/sls.js';
import { map as operation } from '../../../salt/operations/map.js';
import { name } from '../../../salt/operations/schema.js';
import type { Session } from '../../../salt/session/session.js';
import type { Value } from '../../../semantics/values/object.js';
import { FAILS, judgeFailure, unlessDoubted } from './alone.js';
import { kind } from './kind.js';
import { flawOfPattern, judgeValue, VALUE_CHECKS } from './values.js';

export const map = kind(
  {
    map: name('A map file, or a `.yaml` or `.json` file.'),
    'value?': name('The exported value. Absent: all of them, by name.'),
    'from_sls?': name('Gives what an import from this SLS would.'),
    'fails?': FAILS,
    ...VALUE_CHECKS,
  },
  {
    name: 'map',
    description: "A map's value has all that is asked.",
    isAlone: true,
    flaw({ has, equals, fails }) {
      if ((has !== undefined || equals !== undefined) === (fails !== undefined))
        return { detail: '"map" needs "has" or "equals", or else "fails"' };
      return flawOfPattern('has', has);
    },
    judge(subject, input) {
      const { session, shown } = subject;
      const { map: path, value, from_sls, fails } = input;
      const read = (): Value => operation.run(session, { path, value, from_sls }).get('data') ?? null;
      if (fails !== undefined) return judgeFailure(fails, read);
      const held = {
        label: () => (value === undefined ? path : `'${value}' in ${path}`),
        value: read(),
        shown(part: Value): Value {
          if (session.journal.renders.length === 0) renderWhole(session, path, from_sls);
          return shown.inRender(part);
        },
      };
      return unlessDoubted(subject, judgeValue(subject, held, input));
    },
  },
);

/** Masking follows renders, and an import alone is none. What a render that fails did not get to stays hidden. */
function renderWhole(session: Session, path: string, fromSls: string | undefined): void {
  const { saltenv } = session;
  const file = requireFile(session.requireTree(saltenv), path, saltenv);
  try {
    session.render({ ...mapJob(session, { saltenv, file, fromSls }), file }, 'jinja');
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit') throw error;
  }
}
