/** The macros that nothing calls. */
import { Cast } from '../../../salt/analysis/reading/cast.js';
import type { ReadFile } from '../../../salt/analysis/reading/index.js';
import { stringOf } from '../../../salt/analysis/reading/patterns.js';
import { isNeverDeployed } from '../../discover/survey.js';
import { spanOf } from '../model.js';
import { type Doubt, doubtOnFile, type Evidence, type Unnamed } from './verdict.js';

export function unnamedMacros(evidence: Evidence): Unnamed[] {
  const { index, mentions, isOwn } = evidence;
  const cast = new Cast(index.files);
  const byPath = new Map(index.files.map((read) => [`${read.root} ${read.file.path}`, read]));
  const homes = index.files.filter(
    (read) =>
      !index.saltenvOf(read) &&
      (read.root === 'pillar' || isOwn(read.file.path)) &&
      !isNeverDeployed(read.file.path),
  );
  return homes.flatMap((read) => {
    // What no state renders may be a template of the program that it is copied to.
    if (read.role === 'template' && !read.isCertain && read.importers.size === 0) return [];
    return read.outline.scopes.macros.flatMap((macro): Unnamed[] => {
      const isCalled = cast
        .mentionsOf(read, macro)
        .some(({ read: by, node }) => by !== read || node.start < macro.start || node.start >= macro.end);
      const isNamed = mentions.of(macro.name).some(({ by }) => {
        const other = byPath.get(`${by.root} ${by.path}`);
        return other?.loading && other.parses
          ? namesOtherwise(other, macro.name)
          : !/\.(md|rst)$/.test(by.path);
      });
      if (isCalled || isNamed) return [];
      const span = spanOf(read.place({ start: macro.start, end: macro.end }));
      const doubt = handedOn(evidence, cast, read) ?? doubtOnFile(evidence, read.root, read.file.path);
      return [{ ...span, kind: 'macro', name: macro.name, doubt }];
    });
  });
}

/** In an import, which would be left dangling, or as a string. */
function namesOtherwise({ outline: { scopes } }: ReadFile, name: string): boolean {
  return (
    [...scopes.loads.keys()].some(
      (load) => load.kind === 'FromImport' && load.names.some((one) => one.name === name),
    ) || [...scopes.expressions.keys()].some((node) => stringOf(node) === name)
  );
}

/** Where an imported file is used other than by one of its names, as in `macros[name]`. */
function handedOn({ index }: Evidence, cast: Cast, home: ReadFile): Doubt | undefined {
  for (const { read, load } of cast.loadersOf(home)) {
    if (load.kind !== 'Import' || load.via) continue;
    const { scopes } = read.outline;
    const whole = [...scopes.reads.values()].find(
      ({ node, bindings }) =>
        bindings.some(({ by }) => by === load) && read.outline.parentOf(node)?.kind !== 'Getattr',
    );
    if (whole)
      return {
        at: index.spanOf({ read, place: read.placeOfValue(whole.node) }),
        detail: 'may call any macro of its file',
      };
  }
  return undefined;
}
