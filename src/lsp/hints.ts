/** What each `{{ }}` gave for the shown minion, and the arms that it does not take. */
import { annotationsOf } from '../project/editor/hints.js';
import { meet } from '../project/editor/ranges.js';
import type { Feature } from './feature.js';
import { fromPosition } from './positions.js';

export const hints: Feature = {
  capabilities: { inlayHintProvider: true },
  register(server) {
    const { inlayHint } = server.connection.languages;
    inlayHint.on(async ({ textDocument: { uri }, range }, token) => {
      const found =
        server.settings.inlayHints === false ? null : await server.askFile(uri, token, annotationsOf);
      const wanted = { start: fromPosition(range.start), end: fromPosition(range.end) };
      return (found?.hints ?? [])
        .filter((hint) => meet(hint.range, wanted))
        .map(({ range, text }) => ({
          position: server.rangeIn(uri, range).end,
          label: `= ${text}`,
          tooltip: `for ${found?.minion}`,
          paddingLeft: true,
          paddingRight: true,
        }));
    });
    const refresh = (): void => {
      if (server.desk && server.client.workspace?.inlayHint?.refreshSupport)
        server.inBackground(inlayHint.refresh());
    };
    server.events.on('settled', refresh).on('preferred', refresh);

    server.onRequest('saltern/armsNotTaken', async ({ uri }, token) => {
      const found = await server.askFile(uri, token, annotationsOf);
      return (
        found && {
          minion: found.minion,
          ranges: found.armsNotTaken.map((range) => server.rangeIn(uri, range)),
        }
      );
    });
  },
};
