/** What is expected of an instance: that all of it compiles, and that it dumps the recorded map. */
import { LRUCache } from 'lru-cache';
import { Fault } from '../../../base/fault.js';
import { loadDocument } from '../../../config/document.js';
import { flag, listOf, text } from '../../../salt/operations/schema.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown } from '../../../semantics/values/types.js';
import { dumpYaml } from '../../../yaml/dump.js';
import { loadAsRuby } from '../../discover/kitchen.js';
import { kind, type Mismatch } from '../kinds/kind.js';
import { firstDifference } from '../kinds/texts.js';

const DUMP = /\/salt_mapdata_dump\.yaml$/;

/** Each release refuses more values than the one before. A name that 3006 lacks is a typo far more often than it is an old one. */
const BY_RELEASE = 'bad_argument';

/** An instance's releases mostly dump the same text, and each is held to the same file. */
const compared = new LRUCache<string, string>({
  maxSize: 4e6,
  sizeCalculation: (text, key) => text.length + key.length,
});

export const compiles = kind(
  { downloaded: listOf(text()), 'standsFor?': text() },
  {
    name: 'compiles',
    description: 'Every SLS and template was rendered. Any error of the check fails the case by itself.',
    isInternal: true,
    takesStencil: true,
    judge(subject, { downloaded, standsFor }) {
      const { coverage, findings } = subject.run;
      const branch = subject.takesUnseen ? undefined : subject.branch();
      if (branch)
        subject.skip = `${branch.file}:${branch.line} branches on what is not known: ${subject.advice}`;
      const unseen = coverage.firstSkipped();
      if (unseen) {
        const needed = downloaded.find((name) => name === unseen.file.split(/[/.]/)[0]);
        subject.skip = needed
          ? `it needs the formula ${needed}, which is not here`
          : `${unseen.file} was not seen, since ${unseen.reason}`;
      }
      if (standsFor === undefined) return [];
      for (const finding of findings) {
        if (finding.severity !== 'error' || finding.code !== BY_RELEASE) continue;
        subject.expected.add(finding);
        subject.skip = `Salt 3006 would fail with ${finding.code}, and saltern does not know whether ${standsFor} does`;
      }
      return [];
    },
  },
);

export const mapdata = kind(
  { path: text(), text: text(), dropped: listOf(listOf(text())), isChanged: flag(), isSpare: flag() },
  {
    name: 'mapdata',
    description: 'The map that the `_mapdata` state dumps is that of a reference file.',
    isInternal: true,
    takesStencil: true,
    judge(subject, { path, text: recorded, dropped, isChanged, isSpare }) {
      // The instance's own case reports them.
      for (const finding of subject.run.findings) subject.expected.add(finding);
      const skip = (why: string): Mismatch[] => {
        subject.skip = why;
        return [];
      };
      const dump = subject.files.find(({ chunk }) => DUMP.test(str(chunk.get('name') ?? '')));
      const dumped = dump?.deployed.file.templated ? dump.text : undefined;
      if (!dump || dumped === undefined) return skip('no state was seen to write salt_mapdata_dump.yaml');
      const { chunk, deployed } = dump;
      if (isSpare && !isYaml(recorded, path, dropped))
        return skip('it is no YAML, but no instance is held to it');
      const expected = asCompared(recorded, path, dropped);
      const got = asCompared(dumped, 'the dumped map', dropped);
      if (got === expected) return [];
      if (isChanged)
        return skip('the map differs, but its control first changes it in Ruby, which is never run');
      if (got.includes(Unknown.text) || subject.doubtsFile(dump))
        return skip(`it depends on what is not known: ${subject.advice}`);
      if (isSpare)
        return skip(`no instance is held to it, so it may be stale: ${firstChange(expected, got)}`);
      const shown = subject.shown.contents(dumped, deployed.file, chunk);
      return [{ detail: 'the map differs', expected, got: shown === dumped ? got : shown }];
    },
  },
);

/** The control loads both maps and dumps them again, so their types and the order of their keys count, and no layout. */
function asCompared(source: string, what: string, dropped: readonly string[][]): string {
  const key = JSON.stringify(dropped) + source;
  const text = compared.get(key) ?? dumpedAgain(source, what, dropped);
  compared.set(key, text);
  return text;
}

/** It quotes only the reference file, and so needs no masking. */
function firstChange(expected: string, got: string): string {
  const start = expected.lastIndexOf('\n', firstDifference(expected, got) - 1) + 1;
  const [line] = expected.slice(start).split('\n');
  return line === '' ? 'the map goes on after its end' : `the map first differs at '${line.trim()}'`;
}

function isYaml(source: string, what: string, dropped: readonly string[][]): boolean {
  try {
    asCompared(source, what, dropped);
    return true;
  } catch (error) {
    if (error instanceof Fault && error.code === 'bad_request') return false;
    throw error;
  }
}

function dumpedAgain(source: string, what: string, dropped: readonly string[][]): string {
  const map = loadDocument(source.replace(/^\ufeff/, ''), what, loadAsRuby);
  for (const keys of dropped) {
    const holder = keys
      .slice(0, -1)
      .reduce<Value | undefined>((outer, key) => (outer instanceof Dict ? outer.get(key) : undefined), map);
    if (holder instanceof Dict) holder.delete(keys[keys.length - 1]);
  }
  return dumpYaml(map, { sortKeys: false, flowStyle: false, allowUnicode: true, width: -1 });
}
