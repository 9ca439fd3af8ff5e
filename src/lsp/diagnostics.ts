/** Publishes each file's problems, and the arms that the shown minion does not take. */
import { isDeepStrictEqual } from 'node:util';
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from 'vscode-languageserver';
import { annotationsOf } from '../project/editor/hints.js';
import type { Problem } from '../project/editor/problems.js';
import type { Range } from '../project/editor/question.js';
import { someOf } from '../service/wording.js';
import type { Feature } from './feature.js';
import type { Server } from './server.js';

const SOURCE = 'saltern';
const MOST_NAMED = 3;
/** Milliseconds without a key before the open files are rendered for their arms. */
const PAUSE = 100;

export function toDiagnostic(server: Server, uri: string, { finding, range }: Problem): Diagnostic {
  const { code, severity, detail, detail_by_key: byKey, minions } = finding;
  const isOfSome = minions.length > 0 && (server.desk?.audience.minions.length ?? 0) > 1;
  return {
    range: server.rangeIn(uri, range),
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: SOURCE,
    message: `${byKey ?? detail}${isOfSome ? `\nfor ${someOf(minions, MOST_NAMED)}` : ''}`,
  };
}

class Publisher {
  /** What the client has, by path, unless that is nothing. */
  private readonly published = new Map<string, string>();
  private readonly dimmed = new Map<string, { minion: string; ranges: readonly Range[] }>();
  /** The open files whose arms may have changed. */
  private readonly due = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private abort = new AbortController();

  constructor(private readonly server: Server) {
    const { events, sitting } = server;
    const renderAll = (): void => this.renderSoon([...sitting.texts.keys()]);
    events.on('edited', (path, edit) => {
      const old = this.dimmed.get(path);
      if (old) this.dimmed.set(path, { ...old, ranges: old.ranges.map((range) => edit.moved(range)) });
      this.renderSoon([path]);
    });
    events.on('found', (path) => {
      if (sitting.texts.has(path)) this.renderSoon([path]);
      else this.dimmed.delete(path);
      this.publish(path);
    });
    events.on('settled', ({ errors, warnings }) => {
      // After a change of the config, a file may have left the roots.
      for (const path of this.published.keys()) this.publish(path);
      renderAll();
      server.notify('saltern/checked', { errors, warnings });
    });
    events.on('preferred', renderAll);
    events.on('emptied', () => {
      this.dimmed.clear();
      for (const path of this.published.keys()) this.publish(path);
    });
  }

  private publish(path: string): void {
    const { server } = this;
    const uri = server.uriAt(path);
    const { minion, ranges = [] } = this.dimmed.get(path) ?? {};
    const diagnostics = [
      ...(server.checking?.problemsOf(path) ?? []).map((problem) => toDiagnostic(server, uri, problem)),
      ...ranges.map((range) => ({
        range: server.rangeIn(uri, range),
        severity: DiagnosticSeverity.Hint,
        tags: [DiagnosticTag.Unnecessary],
        source: SOURCE,
        message: `not run for ${minion}`,
      })),
    ];
    const version = server.documents.get(uri)?.version;
    const stamp =
      version === undefined && diagnostics.length === 0 ? undefined : JSON.stringify([version, diagnostics]);
    if (stamp === this.published.get(path)) return;
    if (stamp === undefined) this.published.delete(path);
    else this.published.set(path, stamp);
    server.inBackground(server.connection.sendDiagnostics({ uri, version, diagnostics }));
  }

  private renderSoon(paths: readonly string[]): void {
    for (const path of paths) this.due.add(path);
    this.abort.abort();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.abort = new AbortController();
      this.server.inBackground(this.render(this.abort.signal));
    }, PAUSE);
  }

  private async render(signal: AbortSignal): Promise<void> {
    const { server } = this;
    const tags = server.client.textDocument?.publishDiagnostics?.tagSupport?.valueSet ?? [];
    const dims = server.settings.dimArms !== false && tags.includes(DiagnosticTag.Unnecessary);
    for (const path of this.due) {
      const found = dims ? await server.askFile(server.uriAt(path), undefined, annotationsOf) : null;
      if (signal.aborted) return;
      const isShown = found && found.armsNotTaken.length > 0 && server.sitting.texts.has(path);
      const dimmed = isShown ? { minion: found.minion, ranges: found.armsNotTaken } : undefined;
      this.due.delete(path);
      if (isDeepStrictEqual(dimmed, this.dimmed.get(path))) continue;
      if (dimmed) this.dimmed.set(path, dimmed);
      else this.dimmed.delete(path);
      this.publish(path);
    }
  }
}

export const diagnostics: Feature = {
  register(server) {
    new Publisher(server);
    server.onRequest('saltern/whenChecked', async () => {
      await server.opening;
      await server.checking?.whenChecked();
      return null;
    });
  },
};
