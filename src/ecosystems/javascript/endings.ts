/** The files that a JavaScript runner can load tests from. */
export const JAVASCRIPT = ['.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx'];
