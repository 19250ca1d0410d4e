// A morning of model-written sample work, graded by the real hooks, for the page's screenshot and tests.
import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { RETURNSLIP, ScratchRepository } from './scratch-repository.ts';

interface Sample {
  task: string;
  type: string;
  /** When it starts and ends, in minutes. */
  span: [number, number];
  command: string;
  /** What it says, attempt by attempt. */
  says: string[];
}

const WORKER = 'returnslip:worker';
const TEST = `const assert = require('node:assert');
require('node:test')('rounds to cents', () => {
  assert.equal(require('./src/cart.js').total([0.1, 0.2]), 0.3);
});
`;
const CART = `exports.total = (prices) => {
  const sum = prices.reduce((a, b) => a + b, 0);
  return Math.round(sum * 100) / 100;
};
`;

function report(created: string, edited = '', question = '', risk = ''): string {
  const results = `{files_created: [${created}], files_edited: [${edited}], commit: none, gate: pass}`;
  const lines = ['problems: []', 'verdict: complete', `results: ${results}`, 'counts: {}'];
  const token = 'preload_token: returnslip-report-7c1e9a';
  return [
    '```yaml',
    ...lines,
    token,
    `risks: [${risk}]`,
    `open_questions: [${question}]`,
    '```',
  ].join('\n');
}

const SAMPLES: Sample[] = [
  {
    task: 'Find where prices are rounded',
    type: 'Explore',
    span: [0, 9],
    command: 'grep -r round src',
    says: ['In cart.js.'],
  },
  {
    task: 'Add discount codes',
    type: WORKER,
    span: [10, 34],
    command: `echo "exports.codes = { SPRING: 0.1 };" > src/discount.js`,
    says: [
      report('src/discount.js, src/coupon.js'),
      report('src/discount.js', '', 'Should codes expire?'),
    ],
  },
  {
    task: 'Add sales tax',
    type: WORKER,
    span: [13, 29],
    command: 'echo "exports.rate = 0.2;" > src/tax.js',
    says: [report('src/tax.js', '', '', 'Books have another rate')],
  },
  {
    task: 'Tidy the docs',
    type: 'general-purpose',
    span: [24, 41],
    command: 'git checkout -- README.md',
    says: ['All tidy.'],
  },
  {
    task: 'Speed up the cart total',
    type: WORKER,
    span: [38, 62],
    command: `sed -i 's/return Math.*/return sum;/' src/cart.js`,
    says: Array.from({ length: 3 }, () => report('', 'src/cart.js')),
  },
  {
    task: 'Write the changelog',
    type: 'general-purpose',
    span: [46, 58],
    command: 'echo "- Discount codes" > CHANGELOG.md',
    says: ['Done.'],
  },
  {
    task: 'Add shipping costs',
    type: 'general-purpose',
    span: [60, 71],
    command: 'echo "exports.flat = 4.9;" > src/shipping.js',
    says: ['I added flat shipping. All tests pass.'],
  },
];

export class SampleHistory extends ScratchRepository {
  readonly #session = path.join(this.home, 'session.jsonl');
  readonly #morning = new Date().setHours(-15, 0, 0, 0);

  constructor() {
    super('shop');
    this.write('src/cart.js', CART);
    this.write('cart.test.js', TEST);
    this.write('README.md', '# Shop\n');
    this.write('.claude/returnslip.yaml', 'checks:\n  test: node --test\n');
    this.commit();
    this.append('README.md', '\nA paragraph that was not committed yet.\n');
    SAMPLES.forEach((sample, at) => this.#play(`a${at + 1}c94e0`, sample));
    SAMPLES.forEach(({ span }, at) => this.#spread(`a${at + 1}c94e0`, span));
  }

  #play(id: string, { task, type, command, says }: Sample): void {
    const agent = { agent_id: id, agent_type: type };
    const prompt = type === WORKER ? '```yaml\nbrief: {allow: ["src/**"]}\n```' : task;
    this.#fire('SubagentStart', agent);
    this.run('sh', '-c', command);
    const call = { type: 'tool_use', name: 'Bash', input: { command } };
    const usage = { input_tokens: 1500 * task.length };
    const rows = [
      { type: 'user', message: { content: prompt } },
      {
        type: 'user',
        isMeta: true,
        message: { content: 'Preload token: `returnslip-report-7c1e9a`' },
      },
      {
        type: 'assistant',
        cwd: this.root,
        message: { model: 'sample-model', usage, content: [call] },
      },
    ];
    const files = `../session/subagents/agent-${id}`;
    this.write(`${files}.jsonl`, rows.map((row) => JSON.stringify(row)).join('\n'));
    this.write(`${files}.meta.json`, JSON.stringify({ agentType: type, description: task }));
    for (const message of says) {
      this.#fire('SubagentStop', { ...agent, last_assistant_message: message });
    }
  }

  #fire(event: string, fields: object): void {
    const { root: cwd, env } = this;
    const input = JSON.stringify({
      hook_event_name: event,
      cwd,
      transcript_path: this.#session,
      ...fields,
    });
    execFileSync(process.execPath, [RETURNSLIP, 'hook'], { cwd, env, input });
  }

  /** The samples ran one after another, in seconds. An event's time is in its file's name. */
  #spread(id: string, [from, to]: [number, number]): void {
    const folder = path.join(this.root, '.git', 'returnslip', 'dispatches', id);
    const names = readdirSync(folder).sort();
    names.forEach((name, at) => {
      const time = this.#morning + 60_000 * (from + ((to - from) * at) / (names.length - 1));
      renameSync(path.join(folder, name), path.join(folder, name.replace(/^\d+/, time.toFixed())));
    });
  }

  writePage(): string {
    const file = path.join(this.home, 'page.html');
    this.run(process.execPath, RETURNSLIP, 'page', '--out', file);
    return file;
  }
}
