/** Which states an expectation is about. */
import { spend } from '../../../base/limits.js';
import { didYouMean } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { isGlob } from '../../../salt/files/globs.js';
import { either, mapping, name, only } from '../../../salt/operations/schema.js';
import { callOf } from '../../../salt/states/managed.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, textOf, Unknown } from '../../../semantics/values/types.js';
import { dumpYaml } from '../../../yaml/dump.js';
import type { Subject } from '../subject.js';
import type { Flaw, Mismatch } from './kind.js';
import { Matcher } from './patterns.js';
import { flawOfPattern, PATTERN } from './values.js';

export const SELECTOR = either([
  name("A state's ID or name, or a glob."),
  only({
    'id?': name('An ID, or a glob.'),
    'name?': name('A name, or a glob.'),
    'function?': name('Such as `file.managed` or `file.*`.'),
    'sls?': name('The SLS that declares it, or a glob.'),
    'has?': mapping(`Its arguments. ${PATTERN}`),
  }),
]);

export type Selector = string | Dict;

export interface Selection {
  readonly chunks: Dict[];
  /** Those that it may mean on the minion, since what it asks of them is computed. */
  readonly unsure: Dict[];
}

export function flawOfSelector(key: string, selector: Selector): Flaw | undefined {
  if (typeof selector === 'string') return undefined;
  if (selector.size === 0) return { key, detail: `"${key}" selects nothing: write '*' for all states` };
  const flaw = flawOfPattern('has', selector.get('has'));
  return flaw && { ...flaw, key };
}

/** Whether `value` is `wanted`, or fits it as a glob. Nothing if it is computed, and might. */
export function isNamed(
  value: Value | undefined,
  wanted: string,
  latest: Unknown | undefined,
): boolean | undefined {
  const text = str(value ?? null);
  if (wanted === '*') return true;
  if (!isComputed(text, latest)) return text === wanted || (isGlob(wanted) && fnmatch(text, wanted));
  const mayFit = isGlob(wanted)
    ? endsAgree(text, wanted)
    : fnmatch(wanted, text.replaceAll(Unknown.text, '*'));
  return mayFit ? undefined : false;
}

/** Whether a computed text and a glob start and end alike, as far as both are spelled out. */
function endsAgree(text: string, glob: string): boolean {
  const [known, spelt] = [text.split(Unknown.text), glob.split(/[*?[\]]/)];
  const [start, end, first, last] = [known[0], known[known.length - 1], spelt[0], spelt[spelt.length - 1]];
  return (start.startsWith(first) || first.startsWith(start)) && (end.endsWith(last) || last.endsWith(end));
}

export function select(subject: Subject, selector: Selector): Selection {
  const { chunks } = subject.run;
  spend(chunks.length);
  const verdicts = chunks.map((chunk) => verdictOn(subject, selector, chunk));
  return {
    chunks: chunks.filter((_, at) => verdicts[at]),
    unsure: chunks.filter((_, at) => verdicts[at] === undefined),
  };
}

function verdictOn(subject: Subject, selector: Selector, chunk: Dict): boolean | undefined {
  const { unknown } = subject.session.journal;
  const named = (key: string, wanted: string): boolean | undefined =>
    isNamed(key === 'function' ? callOf(chunk) : chunk.get(FIELDS[key]), wanted, unknown);
  if (typeof selector === 'string') {
    const [byId, byName] = [named('id', selector), named('name', selector)];
    return byId === false ? byName : byId || byName || undefined;
  }
  const verdicts = selector
    .entries()
    .map(([key, wanted]) =>
      key === 'has'
        ? new Matcher(unknown).fits(wanted, subject.argumentsOf(chunk))
        : named(str(key), str(wanted)),
    );
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

const FIELDS: Readonly<Record<string, string>> = { id: '__id__', name: 'name', sls: '__sls__' };

export function spelled(selector: Selector): string {
  return typeof selector === 'string' ? `'${selector}'` : dumpYaml(selector, ONE_LINE).trim();
}

const ONE_LINE = { flowStyle: true, sortKeys: false, width: 1000 };

export function noState(subject: Subject, selector: Selector, { unsure }: Selection, key: string): Mismatch {
  if (unsure.length > 0)
    return { key, detail: `no state is known to match ${spelled(selector)}: ${subject.advice}` };
  const wanted = typeof selector === 'string' ? selector : textOf(selector.get('id'));
  const { chunks } = subject.run;
  const ids = chunks.map((chunk) => str(chunk.get('__id__') ?? null));
  const near = nearMatches(wanted ?? '', ids).filter(
    (id) => subject.shown.inState(id, chunks[ids.indexOf(id)], '') === id,
  );
  return { key, detail: `no state matches ${spelled(selector)}${didYouMean(near)}` };
}
