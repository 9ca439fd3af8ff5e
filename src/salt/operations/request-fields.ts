/** The fields that several routes take. */
import { MASK_LEVELS } from '../../base/mask-level.js';
import { PROFILES } from '../releases/profiles.js';
import {
  anything,
  choice,
  either,
  flag,
  integer,
  listOf,
  mapping,
  mappingOf,
  name,
  named,
  number,
  only,
  text,
} from './schema.js';

const END_OF_YEAR_9999 = 253_402_300_799;
const ISO_8601 = String.raw`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$`;

/** The minion that the routes' examples ask about. */
export const WEB = { id: 'web1', platform: 'debian-12' };

export const PROFILE = named(
  'Profile',
  choice(PROFILES, 'The release of Salt to render as. `minion` goes by the grain `saltversion`.'),
);

const ANSWER = named(
  'Answer',
  only({
    fun: name('`module.function`, or `filter.NAME` for a filter that needs the host.'),
    result: anything('What the call returns.'),
    'args?': listOf(anything(), 'Absent: the answer serves every call of the function.'),
    'kwargs?': mapping("The call's keyword arguments."),
  }),
);

export const ANSWERS = listOf(ANSWER, 'Results for the functions that need the minion.');

/** The fields of every rendering request. session/request.ts reads them. */
export const MINION_FIELDS = {
  'saltenv?': name(
    'Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too.',
  ),
  'pillarenv?': name('Absent: every environment of the pillar roots.'),
  'revision?': name("Render from an earlier reply's revision."),
  'id?': name("The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`."),
  'platform?': name('A built-in set of grains from `GET /platforms`. `grains` is merged over it.'),
  'grains?': mapping("The minion's grains."),
  'pillar?': mapping('The whole pillar. Absent: compiled from the pillar roots.'),
  'pillar_override?': mapping("Merged over the pillar, like `pillar=` on Salt's command line."),
  'opts?': mapping("Merged over the minion's default options."),
  'withheld_opts?': listOf(
    name("An option's name."),
    'Options that the minion has and `opts` lacks. A template that reads one fails.',
  ),
  'overridden?': listOf(
    name('`module.function`, or a whole module.'),
    "Built-in functions that the minion's own modules replace. Their calls need an answer.",
  ),
  'answers?': ANSWERS,
  'on_unanswered?': choice(
    ['fail', 'unknown'],
    'What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`.',
  ),
  'files?': mappingOf(text(), "Texts by path, laid over the saltenv's files."),
  'pillar_files?': mappingOf(
    text(),
    'Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`.',
  ),
  'profile?': PROFILE,
  'now?': either(
    [
      { ...text(), pattern: ISO_8601, title: 'an ISO 8601 time, such as 2025-01-31T12:00:00Z' },
      { ...number(), minimum: 0, maximum: END_OF_YEAR_9999 },
    ],
    'Fixes the clock: an ISO 8601 time, or seconds since 1970.',
  ),
  'seed?': either([integer(), text()], 'Fixes the random filters.'),
  'cache?': flag('`false` neither reads nor writes the result cache.'),
};

/** One file to render. */
export const TARGET_FIELDS = {
  'sls?': name('An SLS name, such as `chrony.config`.'),
  'path?': name('The path of a file template in the roots.'),
  'from_sls?': name('With `path`: the SLS whose path variables the file gets.'),
  'context?': mapping('More variables.'),
  'unknown?': listOf(
    name('A colon path, such as `vm:ip`.'),
    'The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`.',
  ),
  'renderer?': name('An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`.'),
};

export const SLS_LIST = listOf(name('An SLS name, or a glob.'), 'Absent: the highstate.');

export const MASK = choice(
  MASK_LEVELS,
  "Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed.",
);
