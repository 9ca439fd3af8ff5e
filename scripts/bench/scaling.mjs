// The part `scaling`: ten times the input may take ten times as long.
import { GROWING } from './growing.mjs';
import { batchTime, inTurns, milliseconds, post, report, withSite } from './measure.mjs';
import { requestOf, USUAL } from './tree.mjs';

const FACTOR = 10;
/** These requests have almost no fixed cost, so even linear work takes ten times as long, give or take the noise. */
const MOST_GROWTH = 13;
const ROUNDS = 5;

/**
 * Measures the mean of `count` requests in a row. A small input is sent ten times as often as a large one, so that both
 * do the same work. Else most small requests would pass between two garbage collections, and no large one.
 */
function meanOf(count, send) {
  return async () => {
    const total = await milliseconds(async () => {
      for (let i = 0; i < count; i++) await send();
    });
    return total / count;
  };
}

/** The first rounds only warm the server up. */
async function warmInTurns(measures) {
  await inTurns(2, measures);
  return inTurns(ROUNDS, measures);
}

const growthOf = (time, more) => `${time.toFixed(1)} -> ${more.toFixed(1)} ms (${(more / time).toFixed(1)}x)`;

function oneRequest({ url }, sizes, share) {
  const body = JSON.stringify({ ...requestOf(sizes), cache: false });
  return meanOf(5 * share, () => post(`${url}/states`, body));
}

/** For each size of a site, how to measure one. `share` is 10 for the usual site and 1 for the large one. */
const DIMENSIONS = {
  pillarKeys: oneRequest,
  states: oneRequest,
  files:
    ({ startUp }) =>
    () =>
      startUp,
  minions:
    ({ url }, sizes) =>
    () =>
      batchTime(url, sizes),
};

async function growSite(dimension, measureOf) {
  const larger = { ...USUAL, [dimension]: FACTOR * USUAL[dimension] };
  await withSite(USUAL, (small) =>
    withSite(larger, async (large) => {
      const [time, more] = await warmInTurns([measureOf(small, USUAL, FACTOR), measureOf(large, larger, 1)]);
      const [memory, moreMemory] = [small.megabytes(), large.megabytes()];
      report(
        `${dimension}: ${USUAL[dimension]} -> ${larger[dimension]}`,
        `${growthOf(time, more)}, ${memory.toFixed(0)} -> ${moreMemory.toFixed(0)} MB`,
        more <= FACTOR * time && moreMemory <= FACTOR * memory,
      );
    }),
  );
}

/** A single request that brings its own files. */
async function growRequest(url, name, one) {
  const measureOf = async ({ route, status, bodyOf, verify }, size, count) => {
    const body = JSON.stringify(bodyOf(size));
    const send = () => post(url + route, body, undefined, status);
    verify(JSON.parse(await send()), size);
    return meanOf(count, send);
  };
  const larger = FACTOR * one.size;
  const measures = [await measureOf(one, one.size, FACTOR), await measureOf(one, larger, 1)];
  if (one.unmasked) measures.push(await measureOf(one.unmasked, larger, 1));
  const [time, more, bare] = await warmInTurns(measures);
  report(`${name}: ${one.size} -> ${larger}`, growthOf(time, more), more <= MOST_GROWTH * time);
  if (!one.unmasked) return;
  const cost = `${more.toFixed(1)} ms, ${bare.toFixed(1)} ms, ${(more / bare).toFixed(1)}x`;
  report('the same: masked, unmasked, ratio', cost, more <= 2 * bare);
}

export async function scaling() {
  for (const [dimension, measureOf] of Object.entries(DIMENSIONS)) await growSite(dimension, measureOf);
  await withSite(USUAL, async ({ url }) => {
    for (const [name, one] of Object.entries(GROWING)) await growRequest(url, name, one);
  });
}
