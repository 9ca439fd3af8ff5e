import { expect, test } from 'vitest';
import { readPython } from '../../src/salt/files/python-source.js';

const functionsOf = (text) => Object.fromEntries(readPython('file', text).functions);

test('only functions at the top count, and not what stands in strings or comments', () => {
  const text = `
from os.path import join
"""
def in_a_string(): pass
"""
# def in_a_comment():
def a (name, size: dict[str, int], zone="a,)#", *rest, key=lambda x, y: x,  # why (
      **kwargs) -> dict:
    def inner(): pass
class K:
    def method(self): pass
try:
    def b(name, /, *, c): return 'it\\'s'
except ImportError: pass
def _private(): pass
pattern = re.compile('x')
`;
  const found = { a: ['name,size,zone=...,key=...,**'], b: ['name,c'] };
  expect(functionsOf(text)).toEqual(found);
  expect(functionsOf(`\ufeff${text.trim().replaceAll('\n', '\r\n')}`)).toEqual(found);
});

test('other names for a function, and signatures that only running would tell', () => {
  const text = `
__func_alias__ = {'list_': 'list'}
from .parts import one, two as three
def list_(name): pass
again = twice = list_
copy = salt.utils.functools.alias_function(list_, 'copy')
@decorated
def wrapped(name): pass
def _make():
    def made(): pass
    return made
built = _make()
`;
  expect(functionsOf(text)).toEqual({
    list: ['name'],
    again: ['name'],
    twice: ['name'],
    copy: [],
    wrapped: [],
    built: [],
    one: [],
    three: [],
  });
  expect(functionsOf("__all__ = ['a']\ndef a(): pass\ndef b(): pass")).toEqual({ a: [''] });
});

test.each([
  ["__virtualname__ = 'x'", ['file']],
  ["__virtualname__ = 'x'\ndef __virtual__():\n  return True", ['x']],
  ["def __virtual__(): return 'x'", ['x']],
  ["def __virtual__():\n  if a:\n    return (False, 'why')\n  return 'x' if b else False", ['x']],
  ["def __virtual__():\n  return 'cmd.run' in __salt__", ['file']],
  ["def __virtual__():\n  return 'cmd.run' in __salt__ and 'x'", ['x']],
  ["NAME = 'x'\ndef __virtual__():\n  return NAME", ['x']],
  ["__virtual_aliases__ = ('y',)\ndef __virtual__():\n  return True", ['file', 'y']],
  ["def __virtual__():\n  ok = check(version='2.8')\n  return ok", ['file']],
  ['def __virtual__():\n  return False', []],
])('%j loads as %j', (text, names) => {
  expect(readPython('file', text).names).toEqual(names);
});

test('a file that makes functions as it loads is open', () => {
  expect(readPython('file', 'for n in NAMES:\n  globals()[n] = make(n)').open).toBe(true);
  expect(readPython('file', 'def a(b):\n  setattr(b, "c", 1)').open).toBe(false);
});
