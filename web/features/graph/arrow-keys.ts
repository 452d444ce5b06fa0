import { centreOf } from "./geometry.ts";
import { CARD_HEIGHT, type Item, type Layout } from "./layout.ts";

/** Steps along the flow, and across it. */
const MOVES: Record<Layout["direction"], Record<string, [number, number] | undefined>> = {
  TB: { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] },
  LR: { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] },
};

/**
 * The item that a key leads to. Along the flow it is the nearest one. Across the flow it is the next in reading
 * order, so that every item can be reached.
 */
export function itemAfter(current: Item, key: string, { items, direction }: Layout): Item | undefined {
  const places = items.map((item) => {
    // An open sub-workflow is where its title is.
    const { x, y } = centreOf(item.node && item.isOpen ? { ...item, height: CARD_HEIGHT } : item);
    return direction === "TB" ? { item, along: Math.round(y), across: x } : { item, along: Math.round(x), across: y };
  });
  places.sort((a, b) => a.along - b.along || a.across - b.across);
  if (key === "Home" || key === "End") return places.at(key === "Home" ? 0 : -1)?.item;

  const [along, across] = MOVES[direction][key] ?? [0, 0];
  const index = places.findIndex(({ item }) => item === current);
  if (across) return places[index + across]?.item;
  const here = places[index];
  const distance = (place: typeof here) =>
    Math.abs(place.along - here.along) + Math.abs(place.across - here.across) / 4;
  const ahead = places.filter((place) => (place.along - here.along) * along > 0);
  return ahead.sort((a, b) => distance(a) - distance(b))[0]?.item;
}
