import { run } from '../project/project.js';
import type { Feature } from './feature.js';

export const definition: Feature = {
  capabilities: { definitionProvider: true },
  register(server) {
    server.connection.onDefinition(async (params, token) => {
      const spans = await server.askAt(params, token, (project, question) =>
        run(project, 'findDefinition', question),
      );
      return spans?.flatMap((span) => server.locationOf(span) ?? []);
    });
  },
};
