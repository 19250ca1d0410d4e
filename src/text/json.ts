import { readFileSync } from 'node:fs';

/** Nothing if the text is not JSON. Editors on Windows may put a byte-order mark first. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** Nothing if the text is not JSON. `null` and numbers give an empty object. */
export function parseJsonObject<Shape extends object>(text: string): Partial<Shape> | undefined {
  const value = parseJson(text);
  return value === undefined ? undefined : { ...(value as Shape) };
}

/** Nothing if the file cannot be read, or is not JSON. */
export function readJsonFile<Shape extends object>(file: string): Partial<Shape> | undefined {
  try {
    return parseJsonObject<Shape>(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}
