// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
import { describe, expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { ask, memorySite } from '../site.js';

const FILES = {
  'vault/db.yaml': '# The database.\nconn: Zq9x-tail\nlist: [Zq9x-item]\n',
  'vault/db.json': '{"conn": "Zq9x-\\u0074ail"}',
  'vault/db.txt': 'Zq9x-tail',
  'vault/db.jinja': "{% set conn = 'Zq9x-tail' %}{% macro get() %}Zq9x-tail{% endmacro %}",
  'vault/defaults.yaml': 'conn: Zq9x-tail\n',
  'vault/db.tftpl': '${"Zq9x"}-tail',
  'vault/init.sls': 'conn: Zq9x-tail\n',
  'map.jinja': "{% import_yaml 'vault/db.yaml' as db %}{% set conn = db.conn %}",
  'open.yaml': 'release: open-import\n',
};

function siteWith(text, secrets = ['vault/*']) {
  const pillar = { ...FILES, 'top.sls': "base: {'*': [p]}", 'p.sls': text };
  const site = memorySite({
    roots: { base: { ...FILES, 'a.sls': '"{{ pillar.values() | join(" ") }}": test.nop' } },
    pillarRoots: { base: pillar },
    opts: { pillar_roots: { base: ['/srv/pillar'] } },
  });
  return { ...site, secrets, store: new SharedStore(1 << 24) };
}

const OPEN = "\n{% import_yaml 'open.yaml' as open %}\nrelease: {{ open.release }}\nown: open-own\n";

describe('a listed pillar file is secret', () => {
  test.each([
    "{% import_yaml 'vault/db.yaml' as db %}conn: {{ db.conn }}",
    "{% import_json 'vault/db.json' as db %}conn: {{ db.conn }}",
    "{% import_text 'vault/db.txt' as db %}conn: {{ db }}",
    "{% from 'vault/db.jinja' import conn %}conn: {{ conn }}",
    "{% from 'vault/db.jinja' import get with context %}conn: {{ get() }}",
    "{% import 'vault/db.jinja' as db %}conn: {{ db.conn }}",
    "{% from 'map.jinja' import conn with context %}conn: {{ conn }}",
    "{% include 'vault/db.yaml' %}",
    "conn: {{ salt.slsutil.renderer('/srv/pillar/vault/db.yaml').conn }}",
    "conn: {{ salt.slsutil.renderer('salt://vault/db.yaml').conn }}",
    "conn: {{ salt.cp.get_file_str('salt://vault/db.txt') }}",
    "conn: {{ salt.jinja.import_yaml('vault/db.yaml').conn }}",
    "conn: {{ salt['defaults.get']('vault:conn') }}",
    "{% import_yaml 'vault/db.yaml' as db %}conn: Zq{{ ('bob:' ~ db.conn) | base64_encode }}",
  ])('when it is read by %s', (text) => {
    const site = siteWith(text + OPEN);
    const graph = (mask) => JSON.stringify(ask('graph', { sls: ['a'], mask }, site).data);
    const source = '{{ raise(pillar | json) }}';
    const check = () =>
      JSON.stringify(ask('check', { sls: ['a'], files: { 'a.sls': source }, mask: 'secrets' }, site));
    expect(graph('none')).toContain('Zq');
    // The later rounds find what the first has kept.
    for (const shown of [graph('secrets'), check(), check(), check()]) {
      expect(shown).not.toContain('Zq');
      expect(shown).toContain('open-import');
      expect(shown).toContain('open-own');
    }
  });

  test.each([
    ['vault/*', "#!liquid|yaml\nconn: {% include 'vault/db.txt' %}"],
    ['vault/*', '#!hcl|yaml\nconn: ${file("vault/db.txt")}'],
    ['vault/*', '#!hcl|yaml\nconn: ${yamldecode(file("vault/db.yaml")).conn}'],
    ['vault/*', '#!hcl|yaml\nconn: ${base64decode(filebase64("vault/db.txt"))}'],
    ['vault/*', '#!hcl|yaml\nconn: ${templatefile("vault/db.tftpl", {})}'],
    ['vault', "{% import_yaml 'vault/init.sls' as db %}conn: {{ db.conn }}"],
  ])('as %s in %j', (glob, text) => {
    const label = (secrets) =>
      ask('graph', { sls: ['a'], mask: 'secrets' }, siteWith(text, secrets)).data.nodes[1].label;
    expect([label([]), label([glob])]).toEqual(['Zq9x-tail', '***']);
  });
});

test('a pillar file that fails shows no value of its imports', () => {
  const site = siteWith("{% import_yaml 'vault/db.yaml' as db %}a: {{ grains[db.conn] }}", []);
  expect(ask('pillar', {}, site).detail).toBe("grains[...] is undefined: the dict has no key '***-***'");
});
