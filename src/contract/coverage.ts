// What a run's coverage says of the changed files. It is stored with a pass.

export interface FileCoverage {
  path: string;
  ran: number[];
  missed: number[];
}

export interface Coverage {
  /** The files that were looked for. One that is not among `files` is missing from the report. */
  measured: string[];
  files: FileCoverage[];
  /** Of all the files in the report, by `languageKeyOf`. */
  languages: string[];
  /** Files whose name in the report fits another file as well. */
  unclear: string[];
  /** Why nothing could be read, starting with the report's name. */
  fault?: string;
}
