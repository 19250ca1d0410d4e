import { lockfileCheck, type ProposedCheck, type Proposer } from '../proposer.ts';

const LOCKFILE_AGREES = 'composer validate --no-check-all --no-check-publish --check-lock';

/** Each tool's package, its settings file less any `.dist`, and a command that changes no source. */
const LINTERS: [name: string, required: RegExp, settings: string[], run: string][] = [
  ['phpstan', /stan"/, ['phpstan.neon', 'phpstan.dist.neon'], 'phpstan analyse --no-progress'],
  ['psalm', /\/psalm"/, ['psalm.xml'], 'psalm --no-progress'],
  ['phpcs', /codesniffer"|coding-standard"/, ['phpcs.xml', '.phpcs.xml'], 'phpcs'],
  [
    'php-cs-fixer',
    /php-cs-fixer/,
    ['.php-cs-fixer.php', '.php-cs-fixer.dist.php'],
    'php-cs-fixer fix --dry-run --using-cache=no',
  ],
  ['pint', /laravel\/pint"/, ['composer.json'], 'pint --test'],
];

export const proposer: Proposer = {
  knows: ['PHPUnit', 'PHPStan'],
  manifests: ['composer.json', 'phpunit.xml', 'phpunit.xml.dist'],
  checksOf(part) {
    const manifest = part.text('composer.json');
    const hasSettings = (files: string[]): boolean =>
      part.hasAny(files.flatMap((file) => [file, `${file}.dist`]));
    const bin = `${/"bin-dir": *"([\w./-]*\w)/.exec(manifest)?.[1] ?? 'vendor/bin'}/`;
    const checks: ProposedCheck[] = [];

    if (part.has('composer.lock')) {
      checks.push(lockfileCheck('composer', LOCKFILE_AGREES, ['composer.json', 'composer.lock']));
    }
    const isRequired = /"phpunit\/phpunit"/.test(manifest + part.text('composer.lock'));
    const program = `${isRequired ? bin : ''}phpunit`;
    if (manifest.includes('"pestphp/pest"')) checks.push({ name: 'pest', run: `${bin}pest` });
    else if (hasSettings(['phpunit.xml', 'phpunit.dist.xml'])) {
      checks.push({ name: 'phpunit', run: `${program} --do-not-cache-result` });
    } else if (isRequired && part.has('tests')) {
      checks.push({ name: 'phpunit', run: `${program} --do-not-cache-result tests` });
    }
    for (const [name, required, settings, run] of LINTERS) {
      if (required.test(manifest) && hasSettings(settings)) checks.push({ name, run: bin + run });
    }
    return checks;
  },
};
