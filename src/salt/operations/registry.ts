import { check } from './check.js';
import { context } from './context.js';
import { graph } from './graph.js';
import { map } from './map.js';
import type { Operation } from './operation.js';
import { pillar } from './pillar.js';
import { render } from './render.js';
import { states } from './states.js';
import { top } from './top.js';

const BY_NAME = {
  render,
  map,
  context,
  states,
  top,
  pillar,
  check,
  graph,
};

export type Route = keyof typeof BY_NAME;

/** Each is served as `POST /NAME`, can be asked in a batch, and is a method of the client. */
export const OPERATIONS: Readonly<Record<Route, Operation>> = BY_NAME;

export const ROUTES = Object.keys(OPERATIONS) as Route[];
