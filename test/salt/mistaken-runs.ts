/** Whole runs, each with the findings of the check and whether Salt fails. `TMP` stands for a scratch folder. */
const CHANGING = 'a: test.succeed_with_changes\n';
const SERIALIZED = 'TMP/a: {file.serialize: [{dataset_pillar: a}]}';

export const RUNS = [
  {
    name: 'listen on a state with no mod_watch',
    sls: `${CHANGING}TMP/b: {file.touch: [{listen: [{test: a}]}]}`,
    findings: ['error bad_requisite'],
    fails: true,
  },
  {
    name: 'listen_in at such a state',
    sls: 'a: {test.succeed_with_changes: [{listen_in: [{file: TMP/b}]}]}\nTMP/b: file.touch',
    findings: ['error bad_requisite'],
    fails: true,
  },
  {
    name: 'a bare name in listen_in',
    sls: 'a: {test.nop: [{listen_in: [b]}]}\nb: test.nop',
    findings: ['error bad_requisite'],
    fails: true,
  },
  { name: 'a bare name in listen', sls: `${CHANGING}b: {test.nop: [{listen: [a]}]}`, findings: [] },
  {
    name: 'a bare name in listen that no state has',
    sls: 'b: {test.nop: [{listen: [a]}]}',
    findings: ['warning missing_requisite'],
  },
  {
    name: 'a prereq whose target waits for its other target',
    sls: `${CHANGING}b: {test.nop: [{prereq: [{test: a}, {test: c}]}]}\nc: {test.nop: [{require: [{test: a}]}]}`,
    findings: [],
    in3008: { findings: ['error requisite_cycle'], fails: true },
  },
  {
    name: 'a prereq whose target does so through a third state',
    sls: `${CHANGING}b: {test.nop: [{prereq: [{test: a}, {test: c}]}]}\nc: {test.nop: [{require: [d]}]}\nd: {test.nop: [{require: [a]}]}`,
    findings: ['error requisite_cycle'],
    fails: true,
  },
  {
    name: 'a chain of prereqs',
    sls: `${CHANGING}b: {test.nop: [{prereq: [{test: a}]}]}\nc: {test.nop: [{prereq: [{test: b}]}]}`,
    findings: [],
  },
  {
    name: 'a chain of prereqs whose last target requires its first state',
    sls: [
      'c: {test.succeed_with_changes: [{prereq: [{test: b}]}]}',
      'b: {test.succeed_with_changes: [{prereq: [{test: a}]}]}',
      'a: {test.succeed_with_changes: [{require: [{test: c}]}]}',
    ].join('\n'),
    findings: ['warning requisite_cycle'],
    fails: true,
    in3008: { findings: ['error requisite_cycle'] },
  },
  {
    name: 'a require beside the function',
    sls: 'a:\n  test.nop: []\n  require:\n    - test: absent',
    findings: ['warning ignored_requisite'],
    in3008: { findings: ['error state'], fails: true },
  },
  {
    name: 'a slot as an ID',
    sls: '__slot__:salt:test.echo(a): test.fail_without_changes\nb: test.nop',
    findings: ['warning skipped_state'],
  },
  {
    name: "a space before a slot's ~",
    sls: "a: {test.nop: [{name: '__slot__:salt:test.echo(a) ~ b'}]}",
    findings: ['error bad_slot'],
    fails: true,
    in3006: { findings: [], fails: false },
  },
  {
    name: 'a slot that is too deep to be filled',
    sls: "TMP/a: {file.serialize: [{dataset: {a: {b: '__slot__:salt:test.echo(c)'}}}]}",
    findings: ['warning bad_slot'],
    writes: 'a:\n  b: __slot__:salt:test.echo(c)',
  },
  {
    name: 'a boolean onlyif',
    sls: 'a: {test.fail_without_changes: [{onlyif: false}]}',
    findings: ['warning ignored_condition'],
    fails: true,
  },
  {
    name: 'a command with a colon as unless',
    sls: 'a: {test.fail_without_changes: [{unless: [{echo a: b}]}]}',
    findings: ['warning ignored_condition'],
    fails: true,
  },
  {
    name: 'an argument that the old module.run drops',
    sls: 'a: {module.run: [{name: test.echo}, {text: a}, {txet: b}]}',
    findings: ['warning ignored_argument'],
  },
  {
    name: 'a dataset_pillar that is not set',
    sls: SERIALIZED.replace(': a}', ': absent}'),
    findings: ['warning missing_source'],
    writes: "''",
  },
  {
    name: 'a dataset_pillar',
    sls: SERIALIZED,
    findings: [],
    writes: 'b',
    in3008: { findings: ['error masked_pillar'], writes: "'**********'" },
  },
  {
    name: 'a slot that reads the pillar',
    sls: "TMP/a: {file.managed: [{contents: '__slot__:salt:pillar.get(a)'}]}",
    findings: [],
    writes: 'b',
    in3008: { findings: ['error masked_pillar'], writes: '**********' },
  },
  {
    name: 'a slot that unmasks it',
    sls: "TMP/a: {file.managed: [{contents: '__slot__:salt:pillar.get(a, unmask=True)'}]}",
    findings: ['error unknown_argument'],
    fails: true,
    in3008: { findings: [], fails: false, writes: 'b' },
  },
  {
    name: 'a missing source that is never asked for',
    sls: "TMP/a: {file.managed: [{source: 'salt://absent'}, {create: false}]}",
    findings: ['warning missing_source'],
  },
];
