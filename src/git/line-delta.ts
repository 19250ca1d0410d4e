/** Lines with how often each was added (above zero) or removed (below). Order is not kept. */
type LineDelta = Map<string, number>;

export function lineDelta(before: Buffer | undefined, after: Buffer | undefined): LineDelta {
  const delta: LineDelta = new Map();
  const count = (content: Buffer | undefined, step: number): void => {
    const lines = content?.toString('latin1').split('\n') ?? [];
    if (lines.at(-1) === '') lines.pop();
    for (const line of lines) delta.set(line, (delta.get(line) ?? 0) + step);
  };
  count(before, -1);
  count(after, 1);
  for (const [line, times] of delta) if (times === 0) delta.delete(line);
  return delta;
}

export function sameDelta(a: LineDelta, b: LineDelta): boolean {
  return a.size === b.size && [...a].every(([line, times]) => b.get(line) === times);
}
