/** With which options Jinja loads the file that Salt renders, and the files that it imports. */
import type { RenderContext } from '../../context/render-context.js';
import { dialectOf, syntaxOf } from './dialect.js';
import { headerOf } from './header.js';
import type { Loading } from './programs.js';

const WITH_HEADER = '#';

/** For the file whose text is `text`. `isSls` says that it is rendered under the name of an SLS. */
export function loadingFor(
  minion: RenderContext,
  text: string,
  { isSls, traced, secret }: Pick<Loading, 'traced' | 'secret'> & { isSls: boolean },
): Loading {
  const rules = minion.release.jinja;
  const written = headerOf(text);
  const header = written && rules.readsHeader ? written : undefined;
  const syntax = syntaxOf(minion, isSls ? 'jinja_sls_env' : 'jinja_env', header?.options);
  const loading = { syntax, dialect: dialectOf(rules), traced, secret, minion };
  return header
    ? { ...loading, syntax: { ...syntax, key: syntax.key + WITH_HEADER }, omitted: header.span }
    : loading;
}

/** A file's header counts for its imports too, while theirs are ordinary text. */
export function forImports(own: Loading): Loading {
  if (!own.omitted) return own;
  return {
    ...own,
    omitted: undefined,
    syntax: { ...own.syntax, key: own.syntax.key.slice(0, -WITH_HEADER.length) },
  };
}
