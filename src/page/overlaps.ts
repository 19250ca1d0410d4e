// Who was at work alongside whom, in one pass over the starts and ends.
interface Span {
  from: number;
  to: number;
}

export interface Overlap<Item> {
  /** No two that overlap share a lane. */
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
  /** For each one at work, where in `started` the later ones begin. */
  const atWork = new Map<Item, number>();
  let freeLanes: number[] = [];
  for (const { item, isStart } of moments) {
    if (isStart) {
      const some: Item[] = [];
      for (const other of atWork.keys()) if (some.push(other) === MOST_NAMED) break;
      overlaps.set(item, { lane: freeLanes.pop() ?? atWork.size, count: atWork.size, some });
      atWork.set(item, started.push(item));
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
