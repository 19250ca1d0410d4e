// Each client is installed outside the checkout, and driven through a probe of the same shape.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { before, describe, test } from 'node:test';
import { Ajv } from 'ajv';
import { listJobs } from '../../src/index.ts';
import { findCodeBlocks } from '../../src/text/code-blocks.ts';
import { ended, finish, NEW, waitFor, withEngine } from '../helpers/jobs.ts';
import { inVenv, IS_WINDOWS, pathWith } from '../helpers/platform.ts';
import { Project, ROOT } from '../helpers/project.ts';
import { report } from '../helpers/report.ts';
import { needs, needsShebang, needsSignals } from '../helpers/tools.ts';

const COMMAND = `${ROOT}/bin/returnslip${IS_WINDOWS ? '.cmd' : ''}`;

const exampleOf = (client) =>
  findCodeBlocks(fs.readFileSync(`${ROOT}/clients/${client}/README.md`, 'utf8').split('\n')).find(
    ({ language }) => language.startsWith(client),
  ).content;
const schemaOf = (name) =>
  JSON.parse(fs.readFileSync(`${ROOT}/schemas/${name}.schema.json`, 'utf8'));

/** Each gives the commands of its probe and of its README's example. */
const CLIENTS = {
  python: {
    tool: 'python3 -m ensurepip --version',
    install(home) {
      const python = inVenv('python', `${home.root}/venv`);
      home.sh(`python3 -m venv venv; '${python}' -m pip install -q "${ROOT}/clients/python"`);
      return {
        probe: [python, `${import.meta.dirname}/probe.py`],
        example: [python, home.write('example.py', exampleOf('python'))],
      };
    },
  },
  rust: {
    tool: 'cargo --version',
    install(home) {
      home.sh(`cargo init -q --name example; cargo add -q --path "${ROOT}/clients/rust"`);
      home.write('src/main.rs', exampleOf('rust'));
      home.write('src/bin/probe.rs', fs.readFileSync(`${import.meta.dirname}/probe.rs`));
      home.sh('cargo build -q --target-dir target');
      return {
        probe: [`${home.root}/target/debug/probe`],
        example: [`${home.root}/target/debug/example`],
      };
    },
  },
};

/** What the real command prints, with the schema that it is held to and a call that reads it. */
async function realOutputs() {
  const passing = await finish(withEngine());
  const project = withEngine({ worker: ['echo BUG > src/app.js', { edited: ['src/app.js'] }] });
  const failing = await finish(project);
  const [listed] = (await listJobs({ cwd: project.root })).jobs;
  return [
    ...[passing, failing].flatMap((job) => [
      ['result', ['run', 'x'], job.result],
      ['grade', ['check', 'x', 'x'], job.grade],
      ['job', ['cancel', 'x'], job],
    ]),
    ['job', ['cancel', 'x'], listed],
  ];
}
let outputs;

/** A client has `null` for a key that the output leaves out. */
const withoutNulls = (value) => JSON.parse(JSON.stringify(value, (_, each) => each ?? undefined));

for (const [language, { tool, install }] of Object.entries(CLIENTS)) {
  describe(`the ${language} client`, needs(tool), () => {
    let installed;
    before(() => (installed = install(new Project(null))));

    const optionsOf = (project, env) => ({
      cwd: project.root,
      encoding: 'utf8',
      env: { ...process.env, RETURNSLIP_BIN: COMMAND, ...env },
    });
    function call(project, words, env) {
      const [program, ...args] = installed.probe;
      const run = spawnSync(program, [...args, ...words], optionsOf(project, env));
      assert.equal(run.status, 0, run.stderr);
      return JSON.parse(run.stdout);
    }
    function callingFake(script, words = ['run', 'x']) {
      const project = new Project(null);
      project.writeProgram('fake', script);
      return call(project, words, { RETURNSLIP_BIN: `${project.root}/fake` });
    }

    test("its README's example runs, with the command on PATH", () => {
      const [program, ...args] = installed.example;
      const env = { RETURNSLIP_BIN: '', PATH: pathWith(`${ROOT}/bin`) };
      assert.match(
        spawnSync(program, args, optionsOf(withEngine(), env)).stdout,
        /^Changed new.js\r?\n$/,
      );
    });

    test('run and validate give changed, blocked and an error, and an objective stays text', () => {
      const project = withEngine();
      const objective = '--review $(touch pwned) "é"';
      const changed = call(project, ['run', objective]);
      assert.equal(changed.status, 'changed');
      assert.ok(project.read('../worker.prompt').startsWith(objective));
      assert.equal(call(project, ['validate', changed.artifacts.patch]).validation, 'passed');
      assert.match(call(project, ['run', 'x', 'docs/**']).blockers.join(), /new\.js/);
      assert.equal(call(project.configure('chekcs: 1'), ['run', 'x']).code, 'config');
    });

    test('validate takes the globs of the tests that may change', () => {
      const project = withEngine();
      project.sh('echo : > check.sh; git diff > ../p.patch; git checkout -q .');
      assert.equal(call(project, ['validate', '../p.patch', 'check.sh']).status, 'changed');
      assert.match(
        call(project, ['validate', '../p.patch', 'test/**']).blockers[0],
        /^NEEDS_REVIEW/,
      );
    });

    test('begin and check grade a report', () => {
      const project = new Project();
      const id = call(project, ['begin', '{"allow": ["src"]}']);
      project.write('new.js');
      assert.equal(call(project, ['check', report(NEW), id]).findings[0].code, 'fence-crossed');
      assert.match(call(project, ['check', 'x', 'nope']).message, /^unknown dispatch nope/);
    });

    test('a job is submitted, awaited, listed and applied', () => {
      const project = withEngine();
      const { job_id: id } = call(project, ['submit', '{"objective": "Do it"}']);
      assert.equal(call(project, ['wait', id]).result.status, 'changed');
      assert.deepEqual(
        call(project, ['list']).map(({ objective }) => objective),
        ['Do it'],
      );
      assert.deepEqual(call(project, ['apply', id]), ['new.js']);
    });

    test("a timeout, or the caller's death, cancels the job", needsSignals, async () => {
      const slow = () => withEngine({ worker: ['echo > "$OUT/started"; sleep 100', NEW] });
      const stateIn = async (project) =>
        (await ended(project, (await listJobs({ cwd: project.root })).jobs[0].job_id)).state;
      const timed = slow();
      assert.equal(call(timed, ['run', 'x'], { PROBE_TIMEOUT: '4' }).code, 'timeout');
      assert.equal(await stateIn(timed), 'cancelled');

      const killed = slow();
      const [program, ...args] = installed.probe;
      const caller = spawn(program, [...args, 'run', 'x'], optionsOf(killed));
      await waitFor(killed, 'started');
      caller.kill('SIGKILL');
      assert.equal(await stateIn(killed), 'cancelled');
    });

    test('given returnslip.cmd, it runs the script behind that, in each kind of install', () => {
      for (const [batchFile, script] of [
        ['returnslip.cmd', 'node_modules/returnslip/bin/returnslip'],
        ['node_modules/.bin/returnslip.cmd', 'node_modules/returnslip/bin/returnslip'],
        ['bin/returnslip.cmd', 'bin/returnslip'],
      ]) {
        const project = new Project(null);
        const RETURNSLIP_BIN = project.write(batchFile, '@exit 1\n');
        fs.chmodSync(RETURNSLIP_BIN, 0o755);
        project.write(script, `console.log('{"schema_version": 1, "jobs": []}');\n`);
        assert.deepEqual(call(project, ['list'], { RETURNSLIP_BIN }), [], batchFile);
      }
    });

    test('a missing or old command, and strange output, are each named', needsShebang, () => {
      assert.equal(
        call(new Project(null), ['list'], { RETURNSLIP_BIN: '/no/such' }).code,
        'missing',
      );
      const old =
        'if [ "$1" = --version ]; then echo 0.1.0; else echo unknown flag >&2; exit 2; fi';
      assert.equal(callingFake(old).code, 'too-old');
      for (const output of [
        'hello',
        '[]',
        '{"schema_version": 2}',
        '{"schema_version": 1, "status": "changed"}',
      ]) {
        assert.equal(callingFake(`echo '${output}'`).code, 'protocol', output);
      }
    });

    test(
      'it reads all that the command prints and the schemas allow, and ignores new keys',
      needsShebang,
      async () => {
        for (const [name, words, output] of await (outputs ??= realOutputs())) {
          const schema = schemaOf(name);
          assert.ok(new Ajv().validate(schema, output), name);
          const variants = Object.entries(schema.properties).flatMap(
            ([key, { enum: values = [] }]) => values.map((value) => ({ ...output, [key]: value })),
          );
          for (const variant of variants) {
            const read = callingFake(
              `cat <<'END'\n${JSON.stringify({ ...variant, later: 1 })}\nEND`,
              words,
            );
            assert.deepEqual(Object.keys(read).sort(), Object.keys(schema.properties).sort());
            assert.deepEqual(withoutNulls(read), withoutNulls(variant));
          }
        }
      },
    );
  });
}
