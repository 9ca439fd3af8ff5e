/** A request's fields from the options and the files that they name. Every failure is a `bad_request` Fault. */

import { readNamedFile } from '../config/checkout.js';
import { loadDocument } from '../config/document.js';
import { asMapping, loadData, readGrains, readPlatforms } from '../project/inputs.js';
import { misuse } from '../project/project.js';
import type { Choices, PillarFile } from '../project/view.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { FleetOptions, Options } from './options.js';
import { note } from './terminal.js';

function nameOf(path: string): string {
  return path === '-' ? 'standard input' : path;
}

function read(path: string, load: (text: string) => Value): Value {
  const what = nameOf(path);
  return loadDocument(readNamedFile(path, what), what, load);
}

export function readText(path: string): string {
  return read(path, (text) => text) as string;
}

function readData(path: string): Value {
  return read(path, (text) => loadData(text, path));
}

export function readMapping(path: string | undefined): Dict | undefined {
  return path === undefined ? undefined : asMapping(readData(path), path);
}

/** Whether `--pillar` names a file to render, and not plain data. */
function isPillarSls(path: string | undefined): path is string {
  return path !== undefined && /\.(sls|example)$/i.test(path);
}

/** Nothing for a pillar SLS, which `readPillarFile` gives. */
export function readPillar(path: string | undefined): Dict | undefined {
  const pillar = isPillarSls(path) ? undefined : readMapping(path);
  if (pillar?.size === 0) note(`${path} is empty, and so is the pillar`);
  // So `salt-call pillar.items` wraps it.
  const local = pillar?.size === 1 ? pillar.get('local') : undefined;
  return local instanceof Dict ? local : pillar;
}

export function readPillarFile(path: string | undefined): PillarFile | undefined {
  return isPillarSls(path) ? { path, text: readText(path) } : undefined;
}

export function choicesOf({ platform = [], target, pillar, minions: path }: FleetOptions): Choices {
  const bytes = path === undefined ? undefined : readNamedFile(path, nameOf(path));
  return {
    platforms: readPlatforms(platform.flatMap((list) => list.split(','))),
    target,
    pillarFile: readPillarFile(pillar),
    minionsFile: bytes && { path: path as string, bytes },
  };
}

/** As `choicesOf`, for a command that takes one platform. */
export function choicesForOne(options: FleetOptions): Choices {
  const choices = choicesOf(options);
  if (choices.platforms?.[1]) throw misuse('only check takes several platforms');
  return choices;
}

/** The fields that all routes share, but for `platform`. */
export function sharedFields(options: Options): Dict {
  const { grains, id, answers, now, seed } = options;
  const numeric = (text?: string): Value | undefined =>
    text && /^\d{1,15}$/.test(text) ? Number(text) : text;
  return (
    grains === undefined ? new Dict() : readGrains(readMapping(grains) as Dict, grains, id, note)
  ).update(
    Dict.of({
      id,
      saltenv: options.saltenv,
      pillarenv: options.pillarenv,
      pillar: readPillar(options.pillar),
      pillar_override: readMapping(options.pillarOverride),
      opts: readMapping(options.opts),
      answers: answers === undefined ? undefined : (readData(answers) ?? []),
      on_unanswered: options.onUnanswered,
      profile: options.profile,
      now: numeric(now),
      seed: numeric(seed),
    }),
  );
}
