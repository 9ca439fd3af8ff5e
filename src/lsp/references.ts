import { referencesAt } from '../project/index/references.js';
import type { Feature } from './feature.js';

export const references: Feature = {
  capabilities: { referencesProvider: true },
  register(server) {
    server.connection.onReferences(async (params, token) => {
      const all = await server.askAt(params, token, (project, question) =>
        referencesAt(server.forFleet(project), question),
      );
      return all
        ?.filter(({ kind }) => params.context?.includeDeclaration || kind !== 'declaration')
        .flatMap((span) => server.locationOf(span) ?? []);
    });
  },
};
