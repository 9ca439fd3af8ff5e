/** Every variable that a template is given. `GET /variables` and docs/variables.md are both made from this. */

export interface VariableEntry {
  readonly name: string;
  readonly meaning: string;
  /** Where stock Salt sets it. */
  readonly salt: string;
  /** Where the `default` profile adds it. */
  readonly added?: string;
}

const SLS_ONLY = 'an SLS and what it imports';
const SLS_OR_CONTEXT = `${SLS_ONLY}; a file template whose context has an \`sls\``;
const TPL = `${SLS_ONLY}; any file imported without context`;
const TEMPLATES = 'file templates';

export const PATH_VARIABLES: readonly VariableEntry[] = [
  { name: 'saltenv', meaning: 'The environment that the file came from.', salt: 'everywhere' },
  { name: 'sls', meaning: 'The name that the SLS was asked for by.', salt: SLS_ONLY, added: TEMPLATES },
  {
    name: 'slspath',
    meaning: "The SLS file's folder. Imports never change it.",
    salt: SLS_OR_CONTEXT,
    added: TEMPLATES,
  },
  { name: 'sls_path', meaning: '`slspath` with underscores.', salt: SLS_OR_CONTEXT, added: TEMPLATES },
  { name: 'slsdotpath', meaning: '`slspath` with dots.', salt: SLS_OR_CONTEXT, added: TEMPLATES },
  { name: 'slscolonpath', meaning: '`slspath` with colons.', salt: SLS_OR_CONTEXT, added: TEMPLATES },
  {
    name: 'tplfile',
    meaning: "The SLS file's path in the roots. A file imported without context gets its own.",
    salt: TPL,
    added: TEMPLATES,
  },
  { name: 'tpldir', meaning: 'The folder of `tplfile`, or `.` if it has none.', salt: TPL, added: TEMPLATES },
  { name: 'tpldot', meaning: '`tpldir` with dots, or empty.', salt: TPL, added: TEMPLATES },
  {
    name: 'tplpath',
    meaning: 'Where the minion caches the SLS file, under `opts.cachedir`.',
    salt: SLS_ONLY,
    added: TEMPLATES,
  },
  {
    name: 'slsfile',
    meaning: "The SLS file's path in the roots, whatever was imported.",
    salt: 'nowhere',
    added: 'everywhere',
  },
  {
    name: 'slsdir',
    meaning: 'The folder of `slsfile`, or `.` if it has none.',
    salt: 'nowhere',
    added: 'everywhere',
  },
  {
    name: 'tplroot',
    meaning:
      "The formula's root: the outermost folder with an `init.sls` or a `map.jinja` above the file that uses it, else that file's first folder.",
    salt: 'nowhere',
    added: 'everywhere',
  },
];

export const PATH_VARIABLE_NAMES: readonly string[] = PATH_VARIABLES.map(({ name }) => name);

const MANAGED = 'a file template that a state manages';

export const OTHER_VARIABLES: readonly VariableEntry[] = [
  { name: 'grains', meaning: "The minion's grains, with `id`.", salt: 'everywhere' },
  {
    name: 'pillar',
    meaning: "The minion's pillar. It is empty while the pillar is compiled.",
    salt: 'everywhere',
  },
  { name: 'opts', meaning: "The minion's configuration.", salt: 'everywhere' },
  { name: 'salt', meaning: "The execution functions, as `salt['a.b']` or `salt.a.b`.", salt: 'everywhere' },
  { name: 'source', meaning: "The template's `salt://` address.", salt: TEMPLATES },
  { name: 'name', meaning: 'The path of the managed file.', salt: MANAGED },
  { name: 'user', meaning: "The state's `user`, or None.", salt: MANAGED },
  { name: 'group', meaning: "The state's `group`, or None.", salt: MANAGED },
  { name: 'mode', meaning: "The state's `mode` as four digits, or None.", salt: MANAGED },
  { name: 'attrs', meaning: "The state's `attrs`, or None.", salt: MANAGED },
  {
    name: 'accumulator',
    meaning: 'What `file.accumulated` gathered for this file, if anything.',
    salt: MANAGED,
  },
];
