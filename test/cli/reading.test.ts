import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { saltern } from './running.js';

async function found(files) {
  const { data } = (await saltern(tempFolder(files), 'check --json')).json();
  return data.map(({ path, line, code, minions, fix }) => [
    `${path}:${line} ${code}`,
    minions.length,
    fix?.replacement,
  ]);
}

test("a mistake that a minion's run meets too is listed once, with the reading's fix", async () => {
  const files = {
    'top.sls': "base:\n  '*': [a, b, c, d, e]\n",
    'map.jinja': '{% set port = 1 %}',
    'a.sls': "{% from 'map.jinja' import prot %}\n# {{ prot }}\n",
    'b.sls': '{% set copy = nowhere %}\n# {{ copy }}\n',
    'c.sls': "# {{ salt['grains.get']('os', defualt=1) }}\n",
    'd.sls': "# {{ salt['cmd.rnu']('ls') }}\n",
    'e.sls': '{% macro m(size) %}{% endmacro %}\n# {{ m(szie=1) }}\n',
  };
  expect(await found(files)).toEqual([
    ['a.sls:2 undefined', 1, 'port'],
    ['b.sls:2 undefined', 1, undefined],
    ['c.sls:1 runtime', 1, 'default'],
    ['d.sls:1 unknown_function', 1, 'cmd.run'],
    ['e.sls:2 runtime', 1, 'size'],
  ]);
});

test("the config's reactor gives a file its role", async () => {
  const files = {
    'saltern.yaml': "file_roots: {base: [.]}\nreactor:\n  - 'salt/auth': [salt://auth.sls]\n",
    'top.sls': "base:\n  '*': [a]\n",
    'a.sls': 'a: test.nop\n',
    'auth.sls': 'accept:\n  wehel.key.accept:\n    - match: {{ data.id }}\n',
  };
  expect(await found(files)).toEqual([['auth.sls:2 unknown_state', 0, 'wheel']]);
});
