// Made from the routes' descriptors by `npm run openapi`. Do not edit.
import { type Abortable, type CallOptions, Connection } from '../connection.js';
import type * as api from './types.js';

/** A method for each route that answers in JSON. */
export class RouteMethods extends Connection {
  /** Render an SLS, a file template or inline text. */
  render(request: api.RenderRequest, options?: CallOptions): Promise<api.RenderReply> {
    return this.sendWithAnswers('render', request, options);
  }

  /** Give the values of a map file. */
  map(request: api.MapRequest, options?: CallOptions): Promise<api.MapReply> {
    return this.sendWithAnswers('map', request, options);
  }

  /** Show the variables of a file and of its imports. */
  context(request: api.ContextRequest, options?: CallOptions): Promise<api.ContextReply> {
    return this.sendWithAnswers('context', request, options);
  }

  /** Compile a minion's states. */
  states(request: api.StatesRequest = {}, options?: CallOptions): Promise<api.StatesReply> {
    return this.sendWithAnswers('states', request, options);
  }

  /** Match a minion against the top files. */
  top(request: api.TopRequest = {}, options?: CallOptions): Promise<api.TopReply> {
    return this.sendWithAnswers('top', request, options);
  }

  /** Compile a minion's pillar. */
  pillar(request: api.PillarRequest = {}, options?: CallOptions): Promise<api.PillarReply> {
    return this.sendWithAnswers('pillar', request, options);
  }

  /** Find what would fail in a deploy. */
  check(request: api.CheckRequest = {}, options?: CallOptions): Promise<api.CheckReply> {
    return this.sendWithAnswers('check', request, options);
  }

  /** Give the graph of includes, imports and requisites. */
  graph(request: api.GraphRequest = {}, options?: CallOptions): Promise<api.GraphReply> {
    return this.sendWithAnswers('graph', request, options);
  }

  /** Check the mounted roots for all their minions. */
  projectCheck(request: api.ProjectCheckRequest = {}, options?: Abortable): Promise<api.ProjectCheckReply> {
    return this.sendForJson('POST', 'project/check', request, options);
  }

  /** List the uses of a key, a state, an SLS, a file or a macro. */
  projectRefs(request: api.ProjectRefsRequest, options?: Abortable): Promise<api.ProjectRefsReply> {
    return this.sendForJson('POST', 'project/refs', request, options);
  }

  /** List the pillar keys, SLS files, sources and macros that nothing can use. */
  projectUnused(
    request: api.ProjectUnusedRequest = {},
    options?: Abortable,
  ): Promise<api.ProjectUnusedReply> {
    return this.sendForJson('POST', 'project/unused', request, options);
  }

  /** Show what a change does to which minions. */
  diff(request: api.DiffRequest, options?: Abortable): Promise<api.DiffReply> {
    return this.sendForJson('POST', 'diff', request, options);
  }

  /** Show what another release of Salt does to which minions. */
  upgrade(request: api.UpgradeRequest, options?: Abortable): Promise<api.UpgradeReply> {
    return this.sendForJson('POST', 'upgrade', request, options);
  }

  /** List the minions of the inventory. */
  minions(request: api.MinionsRequest = {}, options?: Abortable): Promise<api.MinionsReply> {
    return this.sendForJson('GET', 'minions', request, options);
  }

  /** List the variables that templates get. */
  variables(options?: Abortable): Promise<api.VariablesReply> {
    return this.sendForJson('GET', 'variables', undefined, options);
  }

  /** List the built-in functions, filters and tests. */
  functions(options?: Abortable): Promise<api.FunctionsReply> {
    return this.sendForJson('GET', 'functions', undefined, options);
  }

  /** List the built-in platforms. */
  platforms(options?: Abortable): Promise<api.PlatformsReply> {
    return this.sendForJson('GET', 'platforms', undefined, options);
  }

  /** List the SLS names of a saltenv. */
  sls(request: api.SlsRequest = {}, options?: Abortable): Promise<api.SlsReply> {
    return this.sendForJson('GET', 'sls', request, options);
  }

  /** List or search the mounted files. */
  files(request: api.FilesRequest = {}, options?: Abortable): Promise<api.FilesReply> {
    return this.sendForJson('GET', 'files', request, options);
  }

  /** Read a mounted file. */
  file(request: api.FileRequest, options?: Abortable): Promise<api.FileReply> {
    return this.sendForJson('GET', 'file', request, options);
  }

  /** Tell what each file of the states is for. */
  projectRoles(request: api.ProjectRolesRequest = {}, options?: Abortable): Promise<api.ProjectRolesReply> {
    return this.sendForJson('POST', 'project/roles', request, options);
  }

  /** Give the value of the expression at a place, and what set it. */
  projectHover(request: api.ProjectHoverRequest, options?: Abortable): Promise<api.ProjectHoverReply> {
    return this.sendForJson('POST', 'project/hover', request, options);
  }

  /** List what may be typed at a place. */
  projectCompletions(
    request: api.ProjectCompletionsRequest,
    options?: Abortable,
  ): Promise<api.ProjectCompletionsReply> {
    return this.sendForJson('POST', 'project/completions', request, options);
  }

  /** Find where the thing at a place is declared. */
  projectDefinitions(
    request: api.ProjectDefinitionsRequest,
    options?: Abortable,
  ): Promise<api.ProjectDefinitionsReply> {
    return this.sendForJson('POST', 'project/definitions', request, options);
  }

  /** List the uses of the thing at a place. */
  projectReferences(
    request: api.ProjectReferencesRequest,
    options?: Abortable,
  ): Promise<api.ProjectReferencesReply> {
    return this.sendForJson('POST', 'project/references', request, options);
  }

  /** List the edits that mend or silence a file's findings. */
  projectFixes(request: api.ProjectFixesRequest, options?: Abortable): Promise<api.ProjectFixesReply> {
    return this.sendForJson('POST', 'project/fixes', request, options);
  }

  /** List the mounts, with their revisions and problems. */
  roots(options?: Abortable): Promise<api.RootsReply> {
    return this.sendForJson('GET', 'roots', undefined, options);
  }

  /** Read every root again. */
  refresh(options?: Abortable): Promise<api.RootsReply> {
    return this.sendForJson('POST', 'roots/refresh', undefined, options);
  }

  /** Say that the server runs. */
  healthz(options?: Abortable): Promise<api.HealthzReply> {
    return this.sendForJson('GET', 'healthz', undefined, options);
  }

  /** Say whether it can render. */
  readyz(options?: Abortable): Promise<api.ReadyzReply> {
    return this.sendForJson('GET', 'readyz', undefined, options);
  }
}
