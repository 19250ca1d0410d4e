/** Git's own test. */
export function isBinary(content: Buffer): boolean {
  return content.subarray(0, 8000).includes(0);
}
