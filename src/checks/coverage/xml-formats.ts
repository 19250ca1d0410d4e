// Reads the XML formats of coverage: Cobertura and JaCoCo.
import { StringDecoder } from 'node:string_decoder';
import sax from 'sax';
import {
  CUT_OFF,
  type FormatReader,
  LAST_LINE,
  type LineVisitor,
  type Sink,
  UNKNOWN_FORMAT,
  UnreadableReport,
} from './sink.ts';

type Attributes = Record<string, string | undefined>;

interface Format {
  /** Returns false for an element that lacks what the format requires. */
  open(tag: string, attributes: Attributes): boolean;
  text?(text: string): void;
  close(tag: string): void;
}

const DEEPEST = 100;

export function xmlReader(sink: Sink): FormatReader {
  const parser = sax.parser(true);
  const decoder = new StringDecoder();
  let format: Format | undefined;
  let depth = 0;
  const damage = (): Error => new UnreadableReport(`is damaged at its line ${parser.line + 1}`);
  parser.onerror = () => {
    throw damage();
  };
  parser.onopentag = ({ name, attributes }) => {
    format ??= formatOf(name, attributes as Attributes, sink);
    depth++;
    if (depth > DEEPEST || !format.open(name, attributes as Attributes)) throw damage();
  };
  parser.ontext = parser.oncdata = (text) => format?.text?.(text);
  parser.onclosetag = (name) => {
    depth--;
    format?.close(name);
  };
  return {
    add: (chunk) => void parser.write(decoder.write(chunk)),
    end() {
      if (!format || depth > 0) throw new UnreadableReport(CUT_OFF);
      parser.close();
    },
  };
}

/** Clover's root element is `coverage` too. Its attribute `generated` tells it from Cobertura. */
function formatOf(root: string, { generated }: Attributes, sink: Sink): Format {
  if (root === 'report') return jacoco(sink);
  if (root === 'coverage' && generated === undefined) return cobertura(sink);
  throw new UnreadableReport(UNKNOWN_FORMAT);
}

function cobertura(sink: Sink): Format {
  const sources: string[] = [];
  let source: string | undefined;
  let visit: LineVisitor | undefined;
  return {
    open(tag, { filename, number, hits }) {
      if (tag === 'source') source = '';
      else if (tag === 'class') {
        if (filename === undefined) return false;
        visit = sink({ name: filename, sources });
      }
      return tag !== 'line' || visitLine(visit, number, hits);
    },
    text(text) {
      if (source !== undefined) source += text;
    },
    close(tag) {
      if (tag === 'class') visit = undefined;
      if (source !== undefined) sources.push(source.trim());
      source = undefined;
    },
  };
}

function jacoco(sink: Sink): Format {
  const jvm = { package: '', groups: [] as string[] };
  let visit: LineVisitor | undefined;
  return {
    open(tag, { name = '', nr, ci = '0' }) {
      if (tag === 'group') jvm.groups.push(name);
      else if (tag === 'package') jvm.package = name;
      else if (tag === 'sourcefile') visit = sink({ name, jvm });
      // `ci` counts the line's instructions that ran.
      return tag !== 'line' || visitLine(visit, nr, ci);
    },
    close(tag) {
      if (tag === 'group') jvm.groups.pop();
      else if (tag === 'sourcefile') visit = undefined;
    },
  };
}

/** Returns false if the line's number or its hits are damaged. */
function visitLine(visit: LineVisitor | undefined, line?: string, hits?: string): boolean {
  const isSound = Number(line) <= LAST_LINE && !Number.isNaN(Number(hits));
  if (isSound) visit?.(Number(line), Number(hits) !== 0);
  return isSound;
}
