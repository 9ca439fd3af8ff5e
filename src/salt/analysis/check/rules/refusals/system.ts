/** The states of `service`, `user`, `group`, `cmd`, `git`, `cron` and `mount`. */
import { say, term } from '../../../../../base/message.js';
import { str } from '../../../../../semantics/operations/print.js';
import { hashed, TEMPLATE_VARIABLES } from './files.js';
import {
  absolute,
  exclusive,
  guess,
  isNotNone,
  needs,
  type Opening,
  oneOf,
  refuse,
  shaped,
  when,
} from './opening.js';

const CRON_FIELDS = { minute: [0, 59], hour: [0, 23], daymonth: [1, 31], month: [1, 12], dayweek: [0, 7] };
const CRON_SPECIALS = ['reboot', 'yearly', 'annually', 'monthly', 'weekly', 'daily', 'midnight', 'hourly'];

const service = [
  refuse('enabled', say`Salt refuses the argument 'enabled'. Did you mean 'enable'?`, (state) =>
    state.chunk.has('enabled'),
  ),
];

const command = [shaped('env', 'list', 'mapping'), when((state) => !state.isSet('root'), absolute('cwd'))];

const checkout = [when((state) => state.chunk.has('target'), needs('target')), absolute('target')];

const revision = when((state) => state.chunk.has('rev'), needs('rev'));

/** Salt writes the line as it is, and `crontab` refuses it. */
function cronField(key: string, [least, most]: readonly number[]): Opening {
  return guess(
    refuse(key, say`cron takes ${term(key)} from ${term(least)} to ${term(most)}`, (state) => {
      if (state.isSet('special') || state.isUnseen(state.get(key))) return false;
      const numbers = str(state.get(key)).replace(/\/\d+/g, '').match(/\d+/g) ?? [];
      return numbers.some((number) => Number(number) < least || Number(number) > most);
    }),
  );
}

export const SYSTEM_REFUSALS: Record<string, readonly Opening[]> = {
  'service.running': service,
  'service.dead': service,
  'user.present': [
    // Salt looks each letter of a text up as a group, but a mapping's keys are real ones.
    when((state) => typeof state.get('groups') === 'string', shaped('groups', 'list')),
    when(
      (state) => typeof state.get('optional_groups') === 'string',
      guess(shaped('optional_groups', 'list')),
    ),
    ...['fullname', 'roomnumber', 'workphone'].map((key) =>
      refuse(key, say`${term(key)} cannot hold a comma, which separates the fields of /etc/passwd`, (state) =>
        Boolean(state.text(key)?.includes(',')),
      ),
    ),
  ],
  'group.present': [
    exclusive(['members', 'addusers'], isNotNone),
    exclusive(['members', 'delusers'], isNotNone),
    ...['members', 'addusers', 'delusers'].map((key) =>
      when((state) => typeof state.get(key) === 'string', guess(shaped(key, 'list'))),
    ),
  ],
  'cmd.run': command,
  'cmd.wait': command,
  'cmd.script': [...command, ...TEMPLATE_VARIABLES],
  'git.latest': [
    ...checkout,
    revision,
    refuse(
      'rev',
      say`a bare or mirrored repository takes no rev`,
      (state) => (state.isSet('bare') || state.isSet('mirror')) && (state.text('rev') ?? 'HEAD') !== 'HEAD',
    ),
    refuse(
      'force_reset',
      say`force_reset must be True, False or remote-changes, without quotes`,
      (state) => (state.text('force_reset') ?? 'remote-changes') !== 'remote-changes',
    ),
  ],
  'git.detached': [...checkout, revision],
  'git.cloned': [absolute('target')],
  'cron.present': [
    ...Object.entries(CRON_FIELDS).map(([key, range]) => cronField(key, range)),
    guess(
      oneOf(
        'special',
        CRON_SPECIALS.map((name) => `@${name}`),
      ),
    ),
  ],
  'cron.file': [hashed('name')],
  'mount.mounted': ['device', 'fstype'].map((key) => when((state) => state.chunk.has(key), needs(key))),
};
