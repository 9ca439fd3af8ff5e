import { expect, test } from 'vitest';
import { loadsAs, outlineOf } from '../../src/salt/files/custom-modules.js';
import { inlineFile } from '../../src/salt/files/overlay.js';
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
  const found = { a: ['name,size,zone=...,*rest,key=...,**kwargs'], b: ['name,*,c'] };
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
  ["def __virtual__():\n  return HAS, 'why'", ['file']],
  ["def __virtual__():\n  return ('x' if a else 'y'), '' if a else 'why'", ['x', 'y']],
  ["def __virtual__():\n  def inner(): return 'no'\n  return inner() and 'x' or 'y'", ['x', 'y']],
  ["def __virtual__():\n  return (  # why\n    '''x'''\n  )", ['x']],
  ["__virtualname__: str = 'x'\nclass K:\n  __virtualname__ = 'no'\ndef __virtual__(): return True", ['x']],
  ["import os; __virtual_aliases__ = 'y', 'z'", ['file', 'y', 'z']],
])('%j loads as %j', (text, names) => {
  expect(readPython('file', text).names).toEqual(names);
  const module = { file: inlineFile('file.py', text), stem: 'file' };
  expect(['file', 'x', 'y', 'z', 'why'].filter((name) => loadsAs(module, name))).toEqual(names);
});

test('a file that makes functions as it loads is open', () => {
  expect(readPython('file', 'for n in NAMES:\n  globals()[n] = make(n)').open).toBe(true);
  expect(readPython('file', 'def a(b):\n  setattr(b, "c", 1)').open).toBe(false);
});

test('a file that does not parse, or is too long to, may define anything', () => {
  expect(readPython('file', 'def a(name): pass\ndef b(:\n')).toMatchObject({ names: ['file'], open: true });
  expect(readPython('file', `def __virtual__(): return ${'('.repeat(5000)}`).open).toBe(true);
  const long = inlineFile('file.py', 'def a(): pass\n'.repeat(100_000));
  expect(outlineOf({ file: long, stem: 'file' })).toMatchObject({ names: ['file'], open: true });
});

test('a file that is cut off anywhere is read without failing', () => {
  const text = `from .a import (b as c, d)
__func_alias__ = {'e': 'f', **more}
g = h = partial(c, 1)
g += 1
@i(j)
def __virtual__(k, l=(), *m, **n):
    return () if o else (p and 'q', 'r')
`;
  for (let end = 0; end < text.length; end++)
    expect(() => readPython('file', text.slice(0, end))).not.toThrow();
});
