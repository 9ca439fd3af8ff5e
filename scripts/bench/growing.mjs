// Requests whose time must grow no faster than their size. `verify` makes sure that each did its work.
import { ok, strictEqual } from 'node:assert';

const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** One SLS with no Jinja, and a pillar as large, whose values its messages must not show. */
function literalSls(count, stateOf) {
  const pillar = { users: Object.fromEntries(range(count, userOf)) };
  return { sls: ['big'], files: { 'big.sls': range(count, stateOf).join('') }, pillar, cache: false };
}

function requiring(i, target) {
  return `state-${i}:\n  test.nop:\n    - name: thing-${i}\n    - require:\n      - test: ${target}\n`;
}

function userOf(i) {
  const key = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${(i * 2654435761).toString(36).padStart(40, 'x')} u${i}@laptop`;
  return [`user${i}`, { uid: 10_000 + i, fullname: `Zoë Number ${i}`, home: `/home/user${i}`, key }];
}

const usersSls = (shell) => `{% for name, user in pillar.users.items() %}
{{ name }}:
  user.present:
    - uid: {{ user.uid }}
    - fullname: {{ user.fullname }}
    - shell: {{ user.home }}/bin/${shell}
  file.managed:
    - name: {{ user.home }}/.ssh/authorized_keys
    - contents: command="${shell}" {{ user.key }}
{% endfor %}`;

function usersDiff(masked) {
  return {
    route: '/diff',
    size: 300,
    bodyOf: (count) => ({
      request: { sls: ['users'], pillar: { users: Object.fromEntries(range(count, userOf)) }, cache: false },
      from: { files: { 'users.sls': usersSls('sh') } },
      to: { files: { 'users.sls': usersSls('bash') } },
      show_pillar: !masked,
    }),
    verify({ data: [{ changes }] }, count) {
      strictEqual(changes.length, 2 * count);
      strictEqual(JSON.stringify(changes).includes('ssh-ed25519'), !masked);
    },
  };
}

export const GROWING = {
  '/check, states in one SLS': {
    route: '/check',
    size: 300,
    bodyOf: (count) =>
      literalSls(count, (i) => (i > 0 ? requiring(i, `state-${i - 1}`) : 'state-0: test.nop\n')),
    verify: ({ data }) => strictEqual(data.length, 0),
  },
  '/check, missing requisites': {
    route: '/check',
    size: 300,
    bodyOf: (count) => literalSls(count, (i) => requiring(i, `stat-${i}`)),
    verify: ({ data }, count) => strictEqual(data.length, count),
  },
  '/states, malformed states': {
    route: '/states',
    status: 422,
    size: 300,
    bodyOf: (count) => literalSls(count, (i) => `user${i}-state:\n  test.nop:\n    - require: state-${i}\n`),
    verify: ({ errors }, count) => strictEqual(errors.length, count),
  },
  'masked /diff, users': { ...usersDiff(true), unmasked: usersDiff(false) },
  'indexes of a text with an emoji': {
    route: '/render',
    size: 5000,
    bodyOf: (count) => ({
      source: '{% for i in range(text | length) %}{{ text[i] }}{{ text[i:i + 1] }}{% endfor %}',
      context: { text: `😀${'a'.repeat(count)}` },
      renderer: 'jinja',
      cache: false,
    }),
    verify: ({ text }, count) => ok(text === `😀😀${'a'.repeat(2 * count)}`),
  },
};
