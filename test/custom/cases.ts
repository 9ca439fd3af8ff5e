/** One tree, and what templates give with it. salt.test.ts holds each to real Salt. */
export const MINION = {
  id: 'web1',
  grains: { kernel: 'Linux', os: 'Debian' },
  pillar: { app: { ports: [80] }, n: 1 },
};

const named = (name, body) =>
  `__virtualname__ = '${name}'\ndef __virtual__():\n    return __virtualname__\n${body}\n`;

export const FILES = {
  '_modules/v.py': `
import collections, copy, datetime, enum, fractions, ipaddress, json
kept = []
def same(x): return x
def show(*args, **kwargs): return repr((args, kwargs))
def kinds(*args): return [type(x).__name__ for x in args]
def keep(x): kept.append(x)
def kept_text(): return repr(kept)
def grow_kept(): kept[0].append('late')
def run(code, x=None):
    scope = {**globals(), 'x': x}
    exec(code, scope)
    return scope.get('r')
def loop():
    r = [1]
    r.append(r)
    return r
def twice():
    inner = {}
    return [inner, inner]
def net(text): return ipaddress.ip_network(text)
def address(text): return ipaddress.ip_address(text)
def groups(): return collections.defaultdict(list, a=[1])
def counts(text): return collections.Counter(text)
def point(): return collections.namedtuple('Point', 'x y')(1, 2)
def day(): return datetime.date(2024, 2, 28)
def days(n): return datetime.timedelta(days=n)
def half(): return fractions.Fraction(7, 2)
def numbers():
    yield from range(4)
def adder(n): return lambda x, by=1: x + n * by
def apply(f, *args): return f(*args)
class Color(str, enum.Enum):
    RED = 'red'
def red(): return Color.RED
class Thing:
    name, _hidden = 'thing', 1
    def wipe(self): return 'wiped'
    wipe.alters_data = True
def thing(): return Thing()
`,
  '_modules/d.py': `
import copy, json
__opts__ = {'d.default': 5, 'id': 'mine'}
def pillar(): return [__pillar__['n'], __pillar__.get('none', 2), 'app' in __pillar__, len(__pillar__), sorted(__pillar__)]
def is_dict(): return [isinstance(x, dict) for x in (__pillar__, __grains__, __opts__)]
def add_port(port): __pillar__['app']['ports'].append(port)
def ports(): return list(__pillar__['app']['ports'])
def put(key, value):
    __pillar__[key] = value
    return __salt__['pillar.get'](key)
def get(key): return __pillar__.get(key)
def opts(): return [__opts__['d.default'], __opts__['id'], __opts__['grains']['os'], __opts__['pillar']['n']]
def own_opts():
    __opts__['id'] = 'changed'
    return __opts__['id']
def by_attribute(): return __salt__.grains.get('os')
def has(name): return name in __salt__
def caught():
    try:
        return __salt__['v.run']('raise KeyError("k")')
    except KeyError as error:
        return 'caught'
def note(): __context__['seen'] = __context__.get('seen', 0) + 1
def seen(): return __utils__['words.seen']()
def nested(): return __salt__['slsutil.renderer'](string='{{ salt.v.same(3) }}', default_renderer='jinja|yaml')
`,
  '_modules/u.py': `
import salt.utils.data, salt.utils.dictupdate, salt.utils.json, salt.utils.platform, salt.utils.yaml
import salt.loader, salt.utils.args, salt.utils.hashutils, salt.utils.network, salt.utils.path, salt.utils.stringutils
from salt.exceptions import CommandExecutionError, SaltException, SaltInvocationError
from salt.utils.decorators import memoize
import salt.exceptions
from salt._compat import ipaddress
from salt.utils.odict import OrderedDict
calls = []
def f(name, *args, **kwargs):
    module, function = name.split('.')
    return getattr(getattr(salt.utils, module), function)(*args, **kwargs)
@memoize
def once(x):
    calls.append(x)
    return len(calls)
def errors(): return [issubclass(SaltInvocationError, TypeError), issubclass(CommandExecutionError, SaltException), CommandExecutionError('x').strerror]
def bases(*names): return [[base.__name__ for base in getattr(salt.exceptions, name).__mro__[1:-2]] for name in names]
def cloud():
    try:
        raise salt.exceptions.SaltCloudConfigError('no profile')
    except salt.exceptions.SaltCloudException as error:
        return [error.message, error.pack(), salt.exceptions.GitLockError(3, 'locked').errno]
def address(text): return str(ipaddress.ip_interface(text).network)
def salts(): return __utils__['dictupdate.merge']({'a': 1}, {'b': 2})
def matches(target, id): return salt.loader.matchers(dict(__opts__, id=id, grains=__grains__))['compound_match.match'](target)
`,
  '_utils/words.py': "def seen(): return __context__['seen']\ndef shout(text): return text.upper()\n",
  '_utils/kit/__init__.py': '',
  '_utils/kit/parts.py': 'SIZE = 3\n',
  '_modules/imports.py': `
import _private, sibling, words
from kit.parts import SIZE
from os.path import basename
from sibling import borrowed
try:
    from urlparse import urlparse
except ImportError:
    from urllib.parse import urlparse
try:
    import no_such_json as json
except ImportError:
    import json
def f(): return [words.shout(sibling.borrowed()), SIZE, _private.X, urlparse('a://b').netloc, json.dumps(1)]
`,
  '_modules/_private.py': 'X = 7\ndef f(): pass\n',
  '_modules/sibling.py': "def borrowed(): return 'hi'\n",
  '_modules/package/__init__.py': "def f(): return __name__.rsplit('.', 1)[-1]\n",
  '_modules/unused_name.py': "__virtualname__ = 'ignored'\ndef f(): return 1\n",
  '_modules/by_true.py':
    "__virtualname__ = 'truly'\n__virtual_aliases__ = ('also',)\ndef __virtual__(): return True\ndef f(): return 1\n",
  '_modules/by_grain.py':
    "def __virtual__(): return __grains__['os'].lower() + '_tools'\ndef f(): return 1\n",
  '_modules/a_redhat.py':
    "__virtualname__ = 'either'\ndef __virtual__(): return __grains__['os'] == 'RedHat'\ndef f(): return 'redhat'\n",
  '_modules/b_debian.py':
    "__virtualname__ = 'either'\ndef __virtual__(): return __grains__['os'] == 'Debian'\ndef f(): return 'debian'\n",
  '_modules/listed.py':
    "__all__ = ['f']\ndef __init__(opts):\n    global ID\n    ID = opts['id']\ndef f(): return ID\ndef g(): pass\n",
  '_modules/broken.py': 'def f(:\n',
  '_modules/early.py': "OS = __grains__['os']\ndef f(): pass\n",
  '_modules/defaults.py': "def get(key): return 'own'\n",
  '_modules/mytest.py': named('test', "def echo(text): return 'own'\ndef extra(): return 'extra'"),
  '_modules/mypkg.py': named('pkg', "def version_cmp(a, b): return 'own'"),
  '_modules/windows.py': "\ufeff# é\r\ndef f():\r\n    return '''é\r\n'''",
};

const run = (code, x = 'none') => `salt.v.run(${JSON.stringify(code)}, ${x})`;
const util = (name, args) => `{{ salt.u.f('${name}', ${args}) | pprint }}`;

/** The texts that are different in Salt 3008. */
export const IN_3008 = {
  '{{ salt.d.opts() }} {{ salt.d.own_opts() }} {{ opts.id }}': "[5, 'mine', 'Debian', 1] changed web1",
};

/** Each is a template and its text. Null stands for a failure. */
export const CASES = {
  values: [
    [
      "{{ salt.v.same([-(2 ** 80), 2 ** 53, -0.0, 1e300, '\\U0001f600', (), {(1, 2): none, 1.5: true}]) }}",
      "[-1208925819614629174706176, 9007199254740992, -0.0, 1e+300, '😀', (), {(1, 2): None, 1.5: True}]",
    ],
    [
      "{{ salt.v.kinds(odict(), {}, range(2), 'a' | safe, 'a'.encode(), {'a': 1}.items(), true, 1.0) }}",
      "['OrderedDict', 'dict', 'range', 'Markup', 'bytes', 'dict_items', 'bool', 'float']",
    ],
    ["{{ salt.v.show({'2': 1, '1': 2}, name=3) }}", "(({'2': 1, '1': 2},), {'name': 3})"],
    [`{{ salt.v.show(${run("r = [float('-inf'), float('nan')]")}) }}`, '(([-inf, nan],), {})'],
    [`{{ ${run("try: eval('1 +')\nexcept SyntaxError: r = 1")} }}`, '1'],
    ['{% set r = salt.v.loop() %}{{ r[1] is sameas r }}', 'True'],
    ['{% set r = salt.v.twice() %}{% do r[0].update(a=1) %}{{ r[1] }}', "{'a': 1}"],
    [
      '{% set a = [1] %}{% do salt.v.keep(a) %}{% do a.append(2) %}{{ salt.v.kept_text() }}{% do salt.v.grow_kept() %} {{ a }}',
      "[[1, 2]] [1, 2, 'late']",
    ],
    [
      '{% set a = [] %}{% do salt.v.keep(a) %}{% for i in range(300) %}{% do salt.v.same([i]) %}{% endfor %}{% do salt.v.grow_kept() %}{{ a }}',
      "['late']",
    ],
    [
      `{% set d = {'a': 1, 'b': [1]} %}{% do ${run("x['a'] = True; x['b'][0] = 1.0", 'd')} %}{{ d }}`,
      "{'a': True, 'b': [1.0]}",
    ],
    [`{% set d = {'a': 1} %}{% do ${run("x['b'] = x.pop('a')", 'd')} %}{{ d }}`, "{'b': 1}"],
    [`{% set d = odict(a=1, b=1) %}{% do ${run("x.move_to_end('a')", 'd')} %}{{ d | list }}`, "['b', 'a']"],
    [`{% set a, b = [1], [] %}{% do ${run('x[1].append(x[0].pop())', '(a, b)')} %}{{ a }} {{ b }}`, '[] [1]'],
    [`{% set s = ${run('r = {1}')} %}{% do s.add(2) %}{% do ${run('x.discard(1)', 's')} %}{{ s }}`, '{2}'],
    [
      '{% macro m(x) %}<{{ x }}>{% endmacro %}{{ salt.v.apply(m, 1) }} {{ salt.v.apply(salt.v.same, 2) }}',
      '<1> 2',
    ],
    [`{{ ${run('r = x.a', 'namespace(a=4)')} }} {{ salt.v.same(nothing) is defined }}`, '4 False'],
    [`{{ ${run('r = str(x)', 'nothing')} }}`, null],
  ],
  objects: [
    [
      "{% set n = salt.v.net('10.0.0.0/30') %}{{ n[1] }} {{ n[-1] }} {{ n | list | length }} {{ [n] }} {{ n[9] is defined }}",
      "10.0.0.1 10.0.0.3 4 [IPv4Network('10.0.0.0/30')] False",
    ],
    [
      "{% set a = salt.v.address('10.0.0.9') %}{{ a + 1 }} {{ a | int }} {{ a in salt.v.net('10.0.0.0/8') }} {{ '{:x}'.format(a) }}",
      '10.0.0.10 167772169 True 0a000009',
    ],
    [
      "{% set a, b = salt.v.address('10.0.0.10'), salt.v.address('10.0.0.9') %}{{ [a, b] | sort | join(',') }} {{ {a: 1}[b + 1] }} {{ a == b + 1 }}",
      '10.0.0.9,10.0.0.10 1 True',
    ],
    ["{{ salt.v.net('2001:db8::/32').hosts() | first }}", '2001:db8::1'],
    [
      '{% set g = salt.v.numbers() %}{{ g | first }} {{ g | list }} {{ g.gi_frame is defined }}',
      '0 [1, 2, 3] False',
    ],
    [
      "{% set g = salt.v.groups() %}{% do g['b'].append(2) %}{% do g[3].append(4) %}{{ g }} {{ g is mapping }} {{ g | string }}",
      "{'a': [1], 'b': [2], 3: [4]} True defaultdict(<class 'list'>, {'a': [1], 'b': [2], 3: [4]})",
    ],
    [
      "{% set c = salt.v.counts('abb') %}{{ c.most_common(1) }} {{ c.z }} {{ c | json }}",
      '[(\'b\', 2)] 0 {"a": 1, "b": 2}',
    ],
    [
      '{% set p = salt.v.point() %}{{ p.y }} {{ p[0] }} {{ p | string }} {{ p | json }}',
      '2 1 Point(x=1, y=2) [1, 2]',
    ],
    [
      "{{ salt.v.day() + salt.v.days(2) }} {{ salt.v.day().strftime('%a') }} {{ [salt.v.day()] | yaml }}",
      '2024-03-01 Wed [2024-02-28]',
    ],
    ['{{ 2 * salt.v.half() }} {{ salt.v.half() | float }} {{ salt.v.half() > 3 }}', '7 3.5 True'],
    [
      '{{ salt.v.adder(2)(1, by=3) }} {{ salt.v.adder(2) is callable }} {{ salt.v.thing() is callable }}',
      '7 True False',
    ],
    ["{{ salt.v.red().value }} {{ salt.v.red() == 'red' }} {{ salt.v.red()[1:] }}", 'red True ed'],
    [
      "{% set t = salt.v.thing() %}{{ t.name }} {{ t._hidden is defined }} {{ t.__class__ is defined }} {{ t['_hidden'] is defined }}",
      'thing False False False',
    ],
    ["{{ '{0.__class__}'.format(salt.v.thing()) }}", null],
    ['{{ salt.v.thing().wipe() }}', null],
    ['{{ salt.v.thing() | json }}', null],
  ],
  dunders: [
    ['{{ salt.d.pillar() }} {{ salt.d.is_dict() }}', "[1, 2, True, 2, ['app', 'n']] [False, False, True]"],
    [
      '{% do salt.d.add_port(81) %}{% do pillar.app.ports.append(82) %}{{ pillar.app.ports }} {{ salt.d.ports() }}',
      '[80, 81, 82] [80, 81, 82]',
    ],
    ["{{ salt.d.put('n', 5) }} {{ pillar.n }} {% do pillar.update(n=6) %}{{ salt.d.get('n') }}", '5 5 6'],
    ['{{ salt.d.opts() }} {{ salt.d.own_opts() }} {{ opts.id }}', "[5, 'web1', 'Debian', 1] changed web1"],
    [
      "{{ salt.d.by_attribute() }} {{ salt.d.has('v.same') }} {{ salt.d.has('v.none') }} {{ salt.d.has('cmd.run') }}",
      'Debian True False True',
    ],
    ['{% do salt.d.note() %}{% do salt.d.note() %}{{ salt.d.seen() }}', '2'],
    ['{{ salt.d.caught() }} {{ salt.d.nested() }}', 'caught 3'],
  ],
  loader: [
    ['{{ salt.imports.f() }}', "['HI', 3, 7, 'b', '1']"],
    [
      "{{ 'imports.basename' in salt }} {{ 'imports.borrowed' in salt }} {{ '_private.f' in salt }}",
      'False False False',
    ],
    ['{{ salt.package.f() }} {{ salt.listed.f() }} {{ salt.either.f() }}', 'package web1 debian'],
    [
      "{% for m in ['unused_name', 'ignored', 'truly', 'also', 'by_true', 'debian_tools', 'broken', 'early'] %}{{ (m ~ '.f') in salt }} {% endfor %}{{ 'listed.g' in salt }}",
      'True False True True False True False False False',
    ],
    ["{{ salt['defaults.get']('x') }} {{ 'defaults.merge' in salt }}", 'own False'],
    ["{{ salt['test.echo']('salts') }} {{ salt['test.extra']() }}", 'salts extra'],
    ["{{ salt['test.extra']() }} {{ salt['pkg.version_cmp'](1, 2) }}", 'extra own'],
    ['{{ salt.windows.f() | pprint }}', "'é\\n'"],
    ['{{ salt.broken.f() }}', null],
  ],
  'salt.utils': [
    [
      "{{ salt.u.bases('SaltCloudNotFound', 'VMwareFileNotFoundError', 'MasterExit') }}",
      "[['SaltCloudException', 'SaltException', 'Exception'], ['VMwareApiError', 'VMwareSaltError', 'CommandExecutionError', 'SaltException', 'Exception'], ['SystemExit']]",
    ],
    ['{{ salt.u.cloud() }}', "['no profile', {'message': 'no profile', 'args': ('no profile',)}, 3]"],
    ["{{ salt.u.address('10.1.2.3/24') }}", '10.1.2.0/24'],
    [
      "{% set d = {'a': {'b': [1]}} %}{% do salt.u.f('dictupdate.update', d, {'a': {'b': [2]}}, merge_lists=true) %}{{ d }}",
      "{'a': {'b': [1, 2]}}",
    ],
    [util('dictupdate.merge_overwrite', "{'a': {'b': 1}}, {'a': {'c': 2}}"), "{'a': {'c': 2}}"],
    [util('dictupdate.merge_recurse', "{'a': {'b': 1}}, {'a': {'c': 2}}"), "{'a': {'b': 1, 'c': 2}}"],
    [util('dictupdate.set_dict_key_value', "{}, 'a:b', 1"), "{'a': {'b': 1}}"],
    [util('data.traverse_dict_and_list', "{'a': [{'b': 1}]}, 'a:b'"), '1'],
    [util('data.traverse_dict', "{'a': [{'b': 1}]}, 'a:b', 2"), '2'],
    [util('data.repack_dictlist', "['a', {'b': [{'c': 1}]}], recurse=true"), "{'a': None, 'b': {'c': 1}}"],
    [util('data.decode', "{'a'.encode(): ('b'.encode(), 1)}"), "{'a': ['b', 1]}"],
    [
      "{% for x in ['TRUE', 'yes', '2', '0.5', 0.5, -1, [0]] %}{{ salt.u.f('data.is_true', x) }} {% endfor %}",
      'True False True True False False True ',
    ],
    [util('data.compare_lists', '[1], [2]'), "{'new': [2], 'old': [1]}"],
    [util('yaml.safe_load', "'a: 0644'"), "{'a': 644}"],
    [util('yaml.safe_dump', "{'b': [1], 'a': 'é'}"), "'a: é\\nb: [1]\\n'"],
    [util('json.dumps', "['é']"), '\'["é"]\''],
    [util('stringutils.to_bytes', "'é'"), "b'\\xc3\\xa9'"],
    [util('hashutils.md5_digest', "'x'"), "'9dd4e461268c8034f5c8564e155c67a6'"],
    [util('args.clean_kwargs', 'a=1, __pub_id=2'), "{'a': 1}"],
    [util('path.join', "'/a', 'b'"), "'/a/b'"],
    [
      "{{ salt.u.f('network.is_ipv4', '::1') }} {{ salt.u.f('network.is_ip', '::1') }} {{ salt.u.f('platform.is_windows') }}",
      'False True False',
    ],
    [
      '{{ salt.u.once(1) }} {{ salt.u.once(1) }} {{ salt.u.errors() }} {{ salt.u.salts() }}',
      "1 1 [True, True, 'x'] {'a': 1, 'b': 2}",
    ],
    ["{{ salt.u.matches('db* and G@os:Debian', 'db1') }} {{ salt.u.matches('db*', 'web1') }}", 'True False'],
  ],
};
