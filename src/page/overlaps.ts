// Finds which dispatches ran at the same time, in one pass over their starts and ends.
interface Span {
  from: number;
  to: number;
}

export interface Overlap<Item> {
  /** Its row in the timeline. No two items that overlap share one. */
  lane: number;
  /** How many others it overlaps, and the first few of them. */
  count: number;
  some: Item[];
}

const MOST_NAMED = 3;

export function overlapsOf<Item extends Span>(items: Item[]): Map<Item, Overlap<Item>> {
  const moments = items
    .flatMap((item) => [
      { item, at: item.from, isStart: true },
      { item, at: Math.max(item.to, item.from + 1), isStart: false },
    ])
    .sort((a, b) => a.at - b.at || Number(a.isStart) - Number(b.isStart));

  const overlaps = new Map<Item, Overlap<Item>>();
  const started: Item[] = [];
  // For each item under way, the index in `started` of the first item that started after it.
  const atWork = new Map<Item, number>();
  let freeLanes: number[] = [];
  for (const { item, isStart } of moments) {
    if (isStart) {
      const some: Item[] = [];
      for (const other of atWork.keys()) {
        if (some.length === MOST_NAMED) break;
        some.push(other);
      }
      overlaps.set(item, { lane: freeLanes.pop() ?? atWork.size, count: atWork.size, some });
      started.push(item);
      atWork.set(item, started.length);
    } else {
      const overlap = overlaps.get(item)!;
      const later = atWork.get(item)!;
      overlap.count += started.length - later;
      overlap.some.push(...started.slice(later, later + MOST_NAMED - overlap.some.length));
      atWork.delete(item);
      if (atWork.size) freeLanes.push(overlap.lane);
      else freeLanes = [];
    }
  }
  return overlaps;
}
