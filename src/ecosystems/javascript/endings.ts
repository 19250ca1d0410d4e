/** The files that a JavaScript runner can load tests from. */
export const JAVASCRIPT_ENDINGS = ['.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx'];
