import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { saltern } from './running.js';

const INIT = `{# Not counted. #}
{% from 'app/map.jinja' import label %}
{% if grains.os_family == 'Suse' %}
suse: test.nop
{% elif grains.os_family == 'Debian' %}
debian: test.nop
{% else %}
other: test.nop
{% endif %}

{% if grains.kernel != '</td><script>' %}linux: test.nop{% endif %}
{% for user in pillar.get('users', []) %}
{{ label(user) }}: user.present
{% endfor %}
/etc/app:
  file.managed:
    - source: salt://app/app.conf
    - template: jinja
`;

const SITE = {
  'pillar/top.sls': "{% if grains.os %}base: {'*': []}{% endif %}",
  'states/top.sls': "base: {'*': [app]}",
  'states/app/init.sls': INIT,
  'states/app/map.jinja': '{% macro label(user) %}\nuser-{{ user }}\n{% endmacro %}\n',
  'states/app/app.conf': "{% if grains.os == 'Debian' %}\ndeb\n{% endif %}\n",
  'states/app/clean.sls': '{% if pillar.purge %}\napp: pkg.purged\n{% endif %}\n',
  'states/app/parameters/os/Arch.yaml': 'a: 1\n',
  'states/app/python.sls': '#!py\ndef run():\n    return {}\n',
  'tests/app_test.yaml': `sls: [app]
platforms: [debian-12, rocky-9]
tests:
  - {name: a, expect: [{state: linux}]}
  - name: a text of its own covers nothing
    sls: [app.clean]
    files: {app/clean.sls: '{% if 1 %}a: test.nop{% endif %}'}
    expect: [{state: a}]
`,
};

const TABLE = `states/app/init.sls:3: \`if grains.os_family == 'Suse'\` was never true
states/app/init.sls:11: \`if grains.kernel != '</td><script>'\` was never false
states/app/init.sls:12: the loop over \`pillar.get('users', [])\` never had an item
states/app/map.jinja:1: \`label\` was never called

file                                lines         branches    lines that never ran
states/app/app.conf                 100.0% 3/3    100.0% 2/2
states/app/clean.sls                  0.0% 0/3      0.0% 0/2  all, since no test ran it
states/app/init.sls                  87.5% 14/16   50.0% 3/6  4, 13
states/app/map.jinja                 66.6% 2/3                2
states/app/parameters/os/Arch.yaml    0.0% 0/1                all, since no test ran it
states/top.sls                        0.0% 0/1                all, since no test ran it
all files                            70.3% 19/27   50.0% 5/10
Not counted, since they are no Jinja: app/python.sls

Ran 2 tests in 4 cases: 4 passed, 0 failed
`;

const squeezed = (text) => text.replace(/ +/g, ' ');

test('names each arm that never ran, and writes LCOV and a page', async () => {
  const folder = tempFolder(SITE);
  const { code, out } = await saltern(
    folder,
    'test --lcov out/lcov.info --html out/index.html --min-coverage 50',
  );
  expect([code, squeezed(out)]).toEqual([0, squeezed(TABLE)]);

  const records = readFileSync(join(folder, 'out/lcov.info'), 'utf8').split('end_of_record\n');
  expect(records[1].replaceAll('\n', ' ')).toBe(
    'TN: SF:states/app/clean.sls BRDA:1,1,0,- BRDA:1,1,1,- BRF:2 BRH:0 DA:1,0 DA:2,0 DA:3,0 LF:3 LH:0 ',
  );
  expect(records[2]).toContain('BRDA:3,1,0,0\nBRDA:3,1,1,1\nBRDA:3,1,2,1\nBRDA:11,4,0,1\nBRDA:11,4,1,0\n');

  const page = readFileSync(join(folder, 'out/index.html'), 'utf8');
  expect(page).toContain('<tr class="missed"><th>4</th><td>suse: test.nop</td></tr>');
  expect(page).toContain('&lt;/td&gt;&lt;script&gt;&#39;` was never false');
  expect(page).not.toContain('<script');
});

test('fails below the threshold, and counts a file with a BOM and CRLF alike', async () => {
  const folder = tempFolder({ ...SITE, 'states/app/init.sls': `\ufeff${INIT.replaceAll('\n', '\r\n')}` });
  const { code, out, err } = await saltern(folder, 'test --min-coverage 50.1');
  expect([code, squeezed(out)]).toEqual([1, squeezed(TABLE)]);
  expect(err).toMatch(/^error: the tests ran 50% of the branches, and --min-coverage asks for 50.1%$/m);
  expect(err).not.toContain('of the lines');
  expect(await saltern(folder, 'test --min-coverage most')).toMatchObject({ code: 2 });
});
