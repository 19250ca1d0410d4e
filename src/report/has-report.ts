/** A quick look, for telling a report from a progress note. It does not validate. */
export function hasReport(message: string): boolean {
  const fence = message.search(/^ *(?:```|~~~)/m);
  return fence >= 0 && /^[ {]*["']?verdict["']?:/m.test(message.slice(fence));
}
