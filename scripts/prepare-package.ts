// What the npm package has beyond the bundles: type declarations, and the bundled code's licences.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import ts from 'typescript';
import { bundledFiles } from './build.ts';

const TYPES = path.resolve('dist', 'types');

function writeTypes(): void {
  rmSync(TYPES, { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.types.json'], { stdio: 'inherit' });

  // tsc declares every module that the library runs. Its users can reach only a few.
  const program = ts.createProgram([path.join(TYPES, 'index.d.ts')], {
    module: ts.ModuleKind.NodeNext,
  });
  const reached = new Set(program.getSourceFiles().map(({ fileName }) => path.resolve(fileName)));
  for (const name of readdirSync(TYPES, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(TYPES, name);
    if (file.endsWith('.d.ts') && !reached.has(file)) rmSync(file);
  }
}

function writeLicences(): void {
  const folders = bundledFiles.flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(path.join(folder, name), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  writeFileSync(
    path.join('dist', 'licences.txt'),
    `${notices.join(`\n\n${'='.repeat(80)}\n\n`)}\n`,
  );
}

writeTypes();
writeLicences();
