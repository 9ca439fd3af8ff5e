import type { Template } from '../../jinja/runtime/template.js';
import type { Spy } from '../../jinja/tracing/spy.js';
import type { Reached } from './reached.js';
import type { Job } from './renderer.js';

/** Wants the values of one file's expressions. It needs the mode `index`, whose kept results name their files. */
export interface FileWatcher extends Pick<Reached, 'root' | 'file'> {
  /** The render of `job` has loaded the file. */
  spyOn(job: Job, template: Template): Spy;
  /** The file's own render has written `text`. */
  rendered(job: Job, text: string): void;
}

export function watches(watcher: FileWatcher, { root, file }: Pick<Reached, 'root' | 'file'>): boolean {
  return watcher.file === file && watcher.root === root;
}
