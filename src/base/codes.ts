/**
 * Every code that a finding or a warning can have. The compiler insists on an entry for a new one.
 * SARIF's rules are made from these texts.
 */
import type { FaultCode } from './fault.js';

export interface CodeText {
  /** A heading, with no full stop. */
  readonly title: string;
  readonly meaning: string;
  /** What to do about it, in Markdown. */
  readonly help: string;
}

const CODES = {
  // A file does not render
  syntax: {
    title: 'A template has a syntax error',
    meaning: "The template's engine cannot parse the file, so Salt fails on it for every minion.",
    help: 'Close the tag, bracket or string, or correct the name of the tag or filter.',
  },
  undefined: {
    title: 'A variable or key is undefined',
    meaning: 'A template uses a variable, key or attribute that does not exist for this minion.',
    help: 'Correct the name, set the value, or give a default with `| default(...)` or `.get(...)`.',
  },
  runtime: {
    title: 'A template fails as it runs',
    meaning:
      'An expression raises an exception, as when it adds a number to a string or passes a wrong argument.',
    help: 'Look at the values that the expression gets, and convert or guard them.',
  },
  yaml: {
    title: 'The rendered text is not valid YAML',
    meaning: "Salt's YAML loader rejects the text that the template gives.",
    help: 'Check the indentation and the quotes. Print a value that may hold special characters with `| json`.',
  },
  template_not_found: {
    title: 'An imported template does not exist',
    meaning: 'An `import`, `include` or `extends` names a file that is not in the roots.',
    help: 'Correct the path, which starts at the roots, or add the root that has the file.',
  },
  unsupported: {
    title: 'A file was not checked',
    meaning:
      'The file needs something that saltern does not run, such as `mako`, or `py` while Python is off.',
    help: 'Turn Python on for a tree that you trust, or test this file with Salt itself.',
  },
  limit: {
    title: 'A render went past a limit',
    meaning: 'The render took too much time, memory or depth, so its states were not checked.',
    help: 'Look for an endless loop or recursion. If the work is meant, raise the limit that the message names.',
  },
  needs_answer: {
    title: 'A call needs the minion',
    meaning: 'A template calls a function that only the minion or the master can run.',
    help: 'Give its result with `--answers`, or go on without it with `--on-unanswered unknown`.',
  },
  module_error: {
    title: 'A module of the tree does not load',
    meaning: "One of the tree's Python modules fails on import, and Salt then leaves it out.",
    help: 'Mend the module, or install the library that it imports.',
  },
  renderer_skipped: {
    title: 'Salt skips a renderer',
    meaning:
      "The master's `renderer_whitelist` or `renderer_blacklist` takes a renderer out of the file's pipe.",
    help: 'Allow the renderer on the master, or take it out of the shebang.',
  },
  nothing_checked: {
    title: 'No state was checked',
    meaning: 'No state of the minion could be checked, and no other error says why.',
    help: 'Check that the top file matches the minion, and that the roots are the right folders.',
  },

  // States
  state: {
    title: 'A declaration is malformed',
    meaning:
      'An SLS is missing, an ID stands in two files, or a state does not have the shape that Salt needs.',
    help: 'Give each ID once, with `module.function` and a list of arguments under it.',
  },
  unknown_state: {
    title: 'No such state exists',
    meaning: 'This release of Salt has no such state module or function, and neither has the tree.',
    help: 'Correct the name, or add the extension or the `_states` module that has it.',
  },
  unknown_function: {
    title: 'No such function exists',
    meaning: 'This release of Salt has no such execution function, and neither has the tree.',
    help: 'Correct the name, or add the extension or the `_modules` module that has it.',
  },
  missing_argument: {
    title: 'A state lacks an argument',
    meaning: "The state's function needs an argument that is not given.",
    help: 'Add the argument that the message names.',
  },
  unknown_argument: {
    title: 'A state rejects an argument',
    meaning: "The state's function takes no argument of this name.",
    help: 'Correct the name, or take the argument out.',
  },
  ignored_argument: {
    title: 'A state ignores an argument',
    meaning: 'The function silently accepts this argument, which looks like a slip for a real one.',
    help: 'Use the argument that the message suggests.',
  },
  bad_argument: {
    title: 'A state refuses its arguments',
    meaning: "The state's function refuses this value, or this mix of arguments, as it starts.",
    help: 'Change the argument as the message says.',
  },
  bad_slot: {
    title: 'Salt cannot fill a slot',
    meaning: 'The slot is malformed, or stands where Salt looks for none, so the state gets its very text.',
    help: 'Write `__slot__:salt:module.function(arguments)` as a whole argument, or as one of its items or values.',
  },
  masked_pillar: {
    title: 'A state gets asterisks for a pillar value',
    meaning: 'Since 3008, Salt masks the pillar for `file.serialize`, `file.decode` and slots.',
    help: 'Read the value in Jinja, or add `unmask=True` to the slot.',
  },
  ignored_condition: {
    title: 'Salt ignores a condition',
    meaning: 'An `onlyif` or `unless` is neither a command nor a call with `fun`, so the state always runs.',
    help: 'Put the command in quotes. For a condition that Jinja knows, put the state in an `{% if %}`.',
  },
  skipped_state: {
    title: 'Salt skips a state',
    meaning: 'Its ID starts with two underscores, as a slot does, and Salt takes such an ID for its own.',
    help: 'Give it another ID. A slot can be its `name`.',
  },
  deprecated: {
    title: 'A state is deprecated',
    meaning: 'The state still works, but Salt has deprecated it.',
    help: 'Move to its successor before you upgrade. `saltern upgrade` shows what a release removes.',
  },
  missing_sls: {
    title: 'A state names a missing SLS',
    meaning: 'A state that applies other states names an SLS that no saltenv has.',
    help: 'Correct the name, or add the SLS.',
  },
  missing_source: {
    title: 'A source does not exist',
    meaning:
      'No `salt://` source of a state exists, or the pillar key or grain with its contents is not set.',
    help: 'Correct the URL or the key, or add the file.',
  },
  conflict: {
    title: 'Two states manage one path',
    meaning: 'Two states give one path different contents, owners, modes or kinds, so every run changes it.',
    help: 'Keep one of the states, or make them agree.',
  },
  not_templated: {
    title: 'A Jinja source is copied as it is',
    meaning: 'A source is written in Jinja, and its state has no `template`.',
    help: 'Add `template: jinja`, or `template: null` where a plain copy is meant.',
  },
  unparsable: {
    title: 'A managed file does not parse',
    meaning: 'A managed JSON, YAML or TOML file is not valid once it is rendered.',
    help: 'Mend the source, or write the data with `file.serialize`.',
  },
  not_shipped: {
    title: 'salt-ssh does not send an import',
    meaning:
      'A managed template imports a file that no state names, so the host that renders it lacks that file.',
    help: 'Add the file to `extra_filerefs`, or pass the values in `context`.',
  },
  bad_package: {
    title: 'A Windows package is malformed',
    meaning: 'A version in a winrepo file is no string, or lacks its `full_name`, so Salt drops the file.',
    help: 'Quote the version, and give it a mapping with `full_name`.',
  },

  // Requisites
  missing_requisite: {
    title: 'A requisite names no state',
    meaning: "No state of this minion's run has the ID or name that the requisite asks for.",
    help: 'Correct the module or the name, or include the SLS that has the state.',
  },
  missing_extend: {
    title: 'An extend names no state',
    meaning: "No state of this minion's run has the ID that is extended.",
    help: 'Correct the ID, or include the SLS that has the state.',
  },
  requisite_cycle: {
    title: 'States wait for one another',
    meaning: 'The requisites form a ring, so Salt runs none of its states.',
    help: 'Take one requisite out of the ring, or narrow a glob that matches its own state.',
  },
  bad_requisite: {
    title: 'Salt cannot follow a listen',
    meaning: 'The listening state has no `mod_watch`, or an item of `listen_in` lacks its module.',
    help: 'Use `onchanges` for a state that cannot react, and write each item as `module: ID`.',
  },
  ignored_requisite: {
    title: 'Salt ignores a requisite',
    meaning:
      "A requisite stands where it has no effect: under one entry of `names`, or beside the state's function.",
    help: "Move it among the state's arguments, or give the entry a state of its own.",
  },

  // Top files and the pillar
  bad_target: {
    title: 'A target is broken',
    meaning: 'A target cannot be parsed or names an unknown matcher, so it matches nothing or fails.',
    help: 'Correct the target, or its `match`.',
  },
  env_order: {
    title: 'Salt passes over a top file',
    meaning: '`env_order` leaves out the saltenv of this top file or entry.',
    help: 'Add the saltenv to `env_order`, or move the entry.',
  },
  no_pillar_top: {
    title: 'The pillar has no top file',
    meaning: 'The pillar environment has no top file, so the pillar is empty.',
    help: 'Add a `top.sls` to the pillar roots, or choose another pillarenv.',
  },
  ignored_defaults: {
    title: "An include's defaults are ignored",
    meaning: 'A pillar SLS is included again with other `defaults`, and Salt renders it only once.',
    help: 'Include it once, or turn it into a macro.',
  },
  not_decrypted: {
    title: 'A PGP message stays encrypted',
    meaning:
      'None of the keys decrypts this message, or no renderer tries to, so its ciphertext becomes the value.',
    help: "Encrypt it again for the master's key, and put `#!yaml|gpg` on the file's first line.",
  },
  assumed_root: {
    title: "A path is taken for the pillar's root",
    meaning:
      "A template loads a file by an absolute path, which was taken to lie in the master's pillar root.",
    help: 'Load the file by its path within the roots.',
  },
  mine_function: {
    title: 'A mine function fails',
    meaning: 'Salt cannot call this entry of `mine_functions`, so the mine has nothing for it.',
    help: 'Give its arguments by name, as in `interface: eth0`.',
  },

  // Text that does not mean what it seems to
  misspelt_key: {
    title: 'A key looks misspelt',
    meaning: 'A lookup with no default asks for a key that is missing, and that is close to a real one.',
    help: "Correct the key. For a path with colons, use `salt['pillar.get']`.",
  },
  invisible_character: {
    title: 'A name holds an invisible character',
    meaning: 'An ID, a key, a path or an indentation holds a no-break space or the like.',
    help: 'Replace it with a plain space, or delete it.',
  },
  under_indented: {
    title: 'Keys are not indented far enough',
    meaning: "Keys that belong under `context`, `defaults` or an include's name stand beside it.",
    help: 'Indent them by two more spaces.',
  },
  retyped: {
    title: 'YAML changes a value',
    meaning: 'YAML reads this text as another type and loses a part of it, as `3006.10` becomes 3006.1.',
    help: 'Quote it, or print it with `| json`.',
  },
  no_value: {
    title: 'A template prints <no value>',
    meaning: 'A Go template prints a value that is nil or missing.',
    help: 'Correct the key, or guard it with `if` or `with`.',
  },
  not_in_salt: {
    title: 'Stock Salt lacks this',
    meaning: 'The template uses a variable or a path that saltern provides and stock Salt does not.',
    help: 'Write what the message advises, so that both render it alike.',
  },
  relative_import: {
    title: 'A relative import is fragile',
    meaning:
      'Salt keeps an imported template under the name as it is written, so a relative name can give another file.',
    help: 'Import the file by its path from the roots.',
  },

  // What saltern could not see
  unanswered: {
    title: 'A call has no answer',
    meaning: 'Only the minion or the master can run this function, so its result is unknown.',
    help: 'Give its result with `--answers`.',
  },
  unknown_branch: {
    title: 'A branch rests on an unknown value',
    meaning: 'A condition, a loop or a name depends on a value that is not known, so a part was not seen.',
    help: 'Answer the call that the value comes from.',
  },
  unknown_value: {
    title: 'A value was marked as unknown',
    meaning: 'The request marks a part of the context as unknown, and so is all that depends on it.',
    help: 'Give the value to see the whole result.',
  },
  stand_in: {
    title: 'A grain is made up',
    meaning: 'A platform cannot know this grain, so a made-up value stands in for it.',
    help: "Give the real minion's grains.",
  },
  inventory_gap: {
    title: 'The mine may hold more',
    meaning: 'The inventory lacks something that the real mine has.',
    help: 'Make the inventory again while all minions answer.',
  },
  imported_file: {
    title: 'A file is read through its SLS',
    meaning: 'This file is meant to be imported, and was looked at on its own.',
    help: 'Name the SLS that imports it.',
  },
  pillar_in_files: {
    title: 'A pillar file was sent as a state file',
    meaning: "A request's `files` replaces only states.",
    help: 'Send it in `pillar_files`.',
  },
  graph_folded: {
    title: 'The graph shows only files',
    meaning: 'The whole graph is larger than Mermaid draws, so each SLS stands for its states.',
    help: 'Name fewer SLS files, or use the format `dot`.',
  },
} satisfies Record<string, CodeText>;

/** A fault that is reported as a finding keeps its code. */
export type FindingCode = keyof typeof CODES | FaultCode;

export const ALL_CODES: readonly string[] = Object.keys(CODES);

const REFUSED: CodeText = {
  title: 'The request was refused',
  meaning: 'The fault lies with the request or the service, and not with a file of the tree.',
  help: 'Do what the message says, and check again.',
};

export function textOfCode(code: string): CodeText {
  return Object.hasOwn(CODES, code) ? CODES[code as keyof typeof CODES] : REFUSED;
}
