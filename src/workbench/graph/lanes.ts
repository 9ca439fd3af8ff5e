/** Turns dagre's waypoints into curves. They bend only between ranks, so none passes under a card. */
import type { Bundle, Card, Point } from './shapes.js';

/** `along` is the axis in which the ranks follow one another. Each bundle's `points` are dagre's, and are replaced. */
export function routeInLanes(cards: readonly Card[], bundles: readonly Bundle[], along: 'x' | 'y'): void {
  const [across, length, breadth] =
    along === 'x' ? (['y', 'width', 'height'] as const) : (['x', 'height', 'width'] as const);
  const point = (a: number, b: number): Point => (along === 'x' ? { x: a, y: b } : { x: b, y: a });
  const rankOf = (card: Card): number => Math.round(card[along] + card[length] / 2);
  const reaches = new Map<number, number>();
  for (const card of cards)
    reaches.set(rankOf(card), Math.max(reaches.get(rankOf(card)) ?? 0, card[length] / 2));

  const ways = bundles.map((bundle) => {
    const passed = bundle.points.slice(1, -1).filter((one) => reaches.has(Math.round(one[along])));
    const middle = (card: Card): Point => point(rankOf(card), card[across] + card[breadth] / 2);
    const sign = Math.sign(rankOf(bundle.to) - rankOf(bundle.from));
    return { bundle, sign, stops: [middle(bundle.from), ...passed, middle(bundle.to)] };
  });

  // The edges on one side of a card are spread out, in the order of where they lead.
  const sides = new Map<string, { card: Card; stop: Point; toward: number }[]>();
  for (const { bundle, sign, stops } of ways) {
    for (const [card, side, at, next] of [
      [bundle.from, sign, 0, 1],
      [bundle.to, -sign, stops.length - 1, stops.length - 2],
    ] as const) {
      const [key, port] = [`${side} ${card.node.id}`, { card, stop: stops[at], toward: stops[next][across] }];
      if (!sides.get(key)?.push(port)) sides.set(key, [port]);
    }
  }
  for (const ports of sides.values()) {
    const step = Math.min((ports[0].card[breadth] - 8) / ports.length, 14);
    for (const [index, { stop }] of ports.sort((a, b) => a.toward - b.toward).entries())
      stop[across] += (index - (ports.length - 1) / 2) * step;
  }

  for (const { bundle, sign, stops } of ways) {
    const rim = (stop: Point, side: number): number =>
      stop[along] + side * (reaches.get(Math.round(stop[along])) ?? 0);
    const straight = (a: number, b: number): Point[] => [point(a, b), point(a, b), point(a, b)];
    const [first, last] = [stops[0], stops[stops.length - 1]];
    const end = last[along] - (sign * bundle.to[length]) / 2;
    bundle.points = [
      point(first[along] + (sign * bundle.from[length]) / 2, first[across]),
      ...stops.slice(1).flatMap((stop, index) => {
        const [out, into, lane] = [
          rim(stops[index], sign),
          rim(stop, -sign) - sign * 8,
          stops[index][across],
        ];
        const half = (out + into) / 2;
        return [
          ...straight(out, lane),
          point(half, lane),
          point(half, stop[across]),
          point(into, stop[across]),
        ];
      }),
      ...[6, 3, 0].map((short) => point(end - sign * short, last[across])),
    ];
  }
}
