// The files that Python on the command line plainly writes, as in `python3 - <<'EOF'`.

const INTERPRETER = /^(?:.*\/)?python[\d.]*$/;
/** A quoted path with nothing to expand in it, or a variable's name. */
const TARGET = String.raw`("[^"\n\\{]+"|'[^'\n\\{]+'|\w+)`;
const WRITES = [
  String.raw`\bopen\(${TARGET}, *(?:mode=)?['"][wax]`,
  String.raw`\bPath\(${TARGET}\)\.write_(?:text|bytes)\(`,
  String.raw`(?<![\w.])(\w+)\.write_(?:text|bytes)\(`,
].map((source) => new RegExp(source, 'g'));

/** `input` is the here-document that the program reads, if it has one. */
export function filesWrittenByPython(program: string, words: string[], input: string): string[] {
  if (!INTERPRETER.test(program)) return [];
  const [flag = '-', given = ''] = words;
  const script = flag === '-' ? input : flag === '-c' ? given : '';
  // After a change of folder, a relative path may lead anywhere.
  if (/\bchdir\(/.test(script)) return [];
  return WRITES.flatMap((pattern) => [...script.matchAll(pattern)]).flatMap(
    ([, target = '']) =>
      (/^\w/.test(target) ? onlyValueOf(target, script) : target.slice(1, -1)) ?? [],
  );
}

/** The path in `name = 'a.txt'` or `name = Path('a.txt')`, if nothing else sets the variable. */
function onlyValueOf(variable: string, script: string): string | undefined {
  const settings = script.match(
    new RegExp(String.raw`(?<![\w.])${variable} *(?:\+?=(?!=)|in )[^\n;]*`, 'g'),
  );
  if (settings?.length !== 1) return undefined;
  return /= *(?:(?:pathlib\.)?Path\()?(["'])([^"'\\{]+)\1\)? *$/.exec(settings[0])?.[2];
}
