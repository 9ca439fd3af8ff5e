import { basename } from 'node:path';
import { openSnapshot } from '../roots/snapshot.js';
import { textOrNothing } from '../salt/files/faults.js';
import { withOverlay } from '../salt/files/file-roots.js';
import { inlineFile, overlaid, readOverlay } from '../salt/files/overlay.js';
import { asSent, pillarTrees } from '../salt/files/pillar-files.js';
import type { Environments, Snapshot, SourceFile, Tree } from '../salt/files/site.js';
import { findSls } from '../salt/files/sls.js';
import { Dict } from '../semantics/values/dict.js';
import { type Packed, unpack } from '../service/pack.js';
import type { PillarFile, View } from './view.js';

export const SAMPLE_PILLAR = 'pillar.example';
/** The path under which a `pillarFile` is mounted. */
const GIVEN_PILLAR = 'given.sls';

/** The files of a View, with its unsaved texts. It renders nothing, so any process may have one. */
export class Sources {
  /** With the View's `pillarFile`, but with no unsaved text: a render gets those in its request. */
  readonly snapshot: Snapshot;
  readonly unsaved: ReadonlyMap<string, SourceFile>;
  readonly fileRoots: Environments;
  readonly saltenv: string;
  private readonly unsavedPillar: ReadonlyMap<string, SourceFile>;

  /** Fails with `bad_request` for an unsaved text whose path leads out of the roots. */
  constructor(readonly view: View) {
    const mounted = openSnapshot(view.ref, view.mayReadPillar);
    this.snapshot = view.pillarFile ? withPillarFile(mounted, view.pillarFile) : mounted;
    this.saltenv = view.saltenv ?? 'base';
    this.unsaved = overlayOf(view.files, 'files');
    this.unsavedPillar = overlayOf(view.pillarFiles, 'pillar_files');
    this.fileRoots = view.files
      ? withOverlay(mounted.fileRoots, this.saltenv, this.unsaved)
      : mounted.fileRoots;
  }

  get tree(): Tree | undefined {
    return this.fileRoots.tree(this.saltenv);
  }

  pathsOf(inPillar: boolean): string[] {
    const trees = inPillar ? pillarTrees(this.snapshot) : [this.tree];
    return trees.flatMap((tree) => tree?.paths() ?? []);
  }

  /** With no `saltenv`, a state file is the View's, and a pillar file the first of its path. */
  fileAt(path: string, inPillar: boolean, saltenv?: string): SourceFile | undefined {
    return inPillar
      ? this.pillarFileAt(path, saltenv)
      : this.fileRoots.tree(saltenv ?? this.saltenv)?.file(path);
  }

  /** The text of a finding's file, with no BOM or CR. Nothing if there is no such file. */
  textOf(path: string, inPillar: boolean, saltenv?: string): string | undefined {
    const file = this.fileAt(path, inPillar, saltenv);
    return file && plainText(textOrNothing(file));
  }

  /** The name of the SLS at `path`. Nothing if there is none. */
  slsAt(path: string): string | undefined {
    const { tree } = this;
    if (!path.endsWith('.sls') || !tree?.file(path)) return undefined;
    const full = path.slice(0, -'.sls'.length);
    const short = full.replace(/\/init$/, '');
    return (findSls(tree, short)?.path === path ? short : full).replaceAll('/', '.');
  }

  private pillarFileAt(given: string, saltenv: string | undefined): SourceFile | undefined {
    const path = this.view.pillarFile ? GIVEN_PILLAR : given;
    const asked = saltenv === undefined ? undefined : this.snapshot.pillarRoots.tree(saltenv);
    const mounted = [asked, ...pillarTrees(this.snapshot)].map((tree) => tree?.file(path));
    return this.unsavedPillar.get(path) ?? mounted.find(Boolean);
  }
}

/** With no BOM, and no CR at a line's end. */
export function plainText(text: string): string {
  return text.replace(/^\ufeff|\r(?=\n)/g, '');
}

function overlayOf(texts: Packed | undefined, field: string): Map<string, SourceFile> {
  return readOverlay(texts ? (unpack(texts) as Dict) : new Dict(), field);
}

/** The file becomes every minion's one pillar SLS, so that it may hold Jinja. */
function withPillarFile(snapshot: Snapshot, { path, text, isSent }: PillarFile): Snapshot {
  const file = inlineFile(basename(path), text);
  const files = new Map([
    ['top.sls', inlineFile('top.sls', "{{ saltenv }}:\n  '*':\n    - given\n")],
    [GIVEN_PILLAR, isSent ? asSent(file) : file],
  ]);
  const tree = overlaid(undefined, files);
  return { ...snapshot, pillarRoots: { names: () => ['base'], tree: () => tree }, extPillar: [] };
}
