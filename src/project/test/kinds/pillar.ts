import { flag, name } from '../../../salt/operations/schema.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { unlessDoubted } from './alone.js';
import { kind } from './kind.js';
import { flawOfPattern, misfits, VALUE_CHECKS } from './values.js';

export const pillar = kind(
  {
    pillar: name('A colon path, such as `chrony:servers`.'),
    'absent?': flag('`true`: it is not set.'),
    ...VALUE_CHECKS,
  },
  {
    name: 'pillar',
    description: "The minion's pillar has this key, with all that is asked.",
    isAlone: true,
    flaw: ({ absent, has, equals }) =>
      absent && (has !== undefined || equals !== undefined)
        ? { key: 'absent', detail: 'nothing can be asked of a key that is absent' }
        : flawOfPattern('has', has),
    judge(subject, { pillar: path, absent = false, has, equals }) {
      const held = {
        label: () => 'the pillar',
        value: subject.session.pillar,
        shown: (part: Value) => subject.shown.inPillar(part),
      };
      const asked = (key: string, pattern: Value) =>
        misfits(subject, held, key, new Dict([path.replace(/^\$/, '$$$$'), pattern]));
      const presence = asked('absent', new Dict(['$absent', absent]));
      if (presence.length > 0)
        return presence.map(({ got, ...rest }) => ({ ...rest, expected: undefined, got: got || undefined }));
      const found = [
        ...(has === undefined ? [] : asked('has', has)),
        ...(equals === undefined ? [] : asked('equals', new Dict(['$equals', equals]))),
      ];
      return unlessDoubted(subject, found);
    },
  },
);
