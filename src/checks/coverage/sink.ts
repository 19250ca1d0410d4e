// The interface between the readers of coverage formats and the code that collects their lines.

/** A source file as a report spells it. */
export interface Spelling {
  name: string;
  /** Cobertura's folders, one of which `name` starts at. */
  sources?: string[];
  /** JaCoCo has a package in place of a folder, and a group for each module of a joint report. */
  jvm?: { package: string; groups: string[] };
}

export type LineVisitor = (line: number, hasRun: boolean) => void;

/** Called for each file of a report. Returns nothing if the file's lines are not wanted. */
export type Sink = (file: Spelling) => LineVisitor | undefined;

export interface FormatReader {
  add(chunk: Buffer): void;
  end(): void;
}

/** The message is printed after the report's name, as in `lcov.info is cut off`. */
export class UnreadableReport extends Error {}

export const CUT_OFF = 'is cut off';
export const UNKNOWN_FORMAT = 'is not lcov, Cobertura, JaCoCo or a Go profile in UTF-8';

/** No source file is longer. A damaged number must not make us count up to it. */
export const LAST_LINE = 1_000_000;
