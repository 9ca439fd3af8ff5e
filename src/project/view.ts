import { randomUUID } from 'node:crypto';
import type { SnapshotRef } from '../roots/manifest.js';
import { Dict } from '../semantics/values/dict.js';
import { textOf } from '../semantics/values/types.js';
import { type Packed, pack } from '../service/pack.js';
import { findPillarExample } from './discover/layout.js';
import { readSigns, type Signs } from './discover/signs.js';
import type { Project } from './project.js';
import { SAMPLE_PILLAR, Sources } from './sources.js';

/** The one SLS that stands for the pillar roots. */
export interface PillarFile {
  readonly path: string;
  readonly text: string;
  /** Whether it is a formula's sample, which nobody named. */
  readonly isFound?: boolean;
  /** Whether a caller sent its text, so that it must never run as Python. */
  readonly isSent?: boolean;
}

/** What describes a run besides the fields of a request. */
export interface Choices {
  /** Each minion that names no platform is taken on each of these. */
  readonly platforms?: readonly string[];
  /** A compound target over the inventory. */
  readonly target?: string;
  readonly pillarFile?: PillarFile;
  /** In place of the config's inventory. The path tells its syntax, and `-` is standard input. */
  readonly minionsFile?: { readonly path: string; readonly bytes: Uint8Array };
}

export interface Scope extends Choices {
  /** The fields of a request that all minions share, less the three that follow. */
  readonly fields?: Packed;
  readonly revision?: string;
  /** Unsaved texts by path, as `files` and `pillar_files`. */
  readonly files?: Packed;
  readonly pillarFiles?: Packed;
  /** What a process that renders nothing must know of `fields`. */
  readonly saltenv?: string;
  readonly pillarenv?: string;
  readonly hasPillar?: boolean;
  /** A lower limit on a render's steps, for a caller that cannot wait. */
  readonly steps?: number;
  /** In place of the pool's own, for a revision at which a found config said otherwise. */
  readonly options?: { readonly opts: Packed; readonly masterOpts?: Packed };
}

export interface View extends Scope {
  readonly ref: SnapshotRef;
  readonly mayReadPillar: boolean;
  /** Names it, so that a render process opens it once. */
  readonly key: string;
  /** What the project's folder says of its minions. */
  readonly signs?: Signs;
}

const APART = ['revision', 'files', 'pillar_files'];

/** `request` has the fields that all minions share. */
export function scopeOf(request: Dict, choices: Choices = {}): Scope {
  const [files, pillarFiles] = [request.get('files'), request.get('pillar_files')];
  return {
    ...choices,
    fields: pack(Dict.from(request.entries().filter(([field]) => !APART.includes(field as string)))),
    revision: textOf(request.get('revision')),
    files: files ? pack(files) : undefined,
    pillarFiles: pillarFiles ? pack(pillarFiles) : undefined,
    saltenv: textOf(request.get('saltenv')),
    pillarenv: textOf(request.get('pillarenv')),
    hasPillar: request.has('pillar'),
  };
}

export function optionsOf({ opts, masterOpts }: Project['config']): Scope['options'] {
  return { opts: pack(opts), masterOpts: masterOpts && pack(masterOpts) };
}

/** The roots at `ref`, with nothing laid over them. The caller holds `ref`. */
export function plainView(ref: SnapshotRef, mayReadPillar: boolean): View {
  return { ref, mayReadPillar, key: `${mayReadPillar} ${JSON.stringify(ref)}` };
}

/** Gives `work` the roots as they are now. They stay so until it ends, whatever happens to the files. */
export async function useView<T>(
  project: Project,
  scope: Scope,
  work: (view: View) => Promise<T>,
): Promise<T> {
  const { roots, mayReadPillar } = project;
  const saltenv = scope.saltenv ?? textOf(project.config.opts.get('saltenv'));
  const ref = await roots.current({ revision: scope.revision, saltenvs: [saltenv ?? 'base'] });
  const release = roots.hold(ref);
  try {
    const view = { ...scope, saltenv, ref, mayReadPillar, key: randomUUID() };
    const pillarFile = scope.pillarFile ?? sampleFor(project, view);
    const { layout, roots: mounted } = project.config;
    const sources = [
      pillarFile,
      view.hasPillar,
      view.pillarFiles,
      mounted.pillarRoots.size,
      mounted.extPillar.length,
    ];
    const signs = layout && readSigns(layout, sources.some(Boolean));
    // So it goes to a render process once, and not with each task.
    return await work(Object.freeze({ ...view, pillarFile, signs }));
  } finally {
    release();
  }
}

/** A formula's `pillar.example`, if there is no other pillar. */
function sampleFor({ config }: Project, view: View): PillarFile | undefined {
  if (view.hasPillar || view.pillarFiles || !view.mayReadPillar) return undefined;
  const path = findPillarExample(config);
  if (path === undefined) return undefined;
  const sources = new Sources(view);
  const file = sources.fileRoots.tree('base')?.file(SAMPLE_PILLAR);
  const isSent = sources.unsaved.has(SAMPLE_PILLAR);
  return file && { path, text: file.text().replace(/^\ufeff/, ''), isFound: true, isSent };
}
