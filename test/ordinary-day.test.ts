// One long day of honest work in one repository. Nothing in it may give the person a line.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { test } from 'node:test';
import { Conversation, pause } from './helpers/conversation.ts';
import { Project } from './helpers/project.ts';

const module = (name, ...steps) =>
  `export function ${name}(order) {\n${steps.map((step) => `  ${step};\n`).join('')}}\n`;
const CART = module('total', 'const net = sum(order.items)', 'return net');
const DEV_SERVER = `const fs = require('fs');
setInterval(() => {
  for (const file of ['server.log', 'routes.gen.js', '.state/session.json', 'dist/bundle.js']) {
    fs.mkdirSync(require('path').dirname(file), { recursive: true });
    fs.writeFileSync(file, 'built' + Math.random().toString(36).slice(2) + '\\n');
  }
}, 300);`;

test('an ordinary day gives no line', async (t) => {
  const project = new Project({
    'src/cart.js': CART,
    'src/tax.js': module('tax', 'return order.net * RATE'),
    'src/ship.js': module('ship', 'return FLAT_FEE'),
    'README.md': '# Shop\n',
    'package-lock.json': '{}\n',
    '.gitignore': 'node_modules/\ndist/\nsite/\n.state/\n*.log\n.env\n',
  });
  project.addRemote();
  project.write('.env', 'REGION=north\n');
  project.write(
    '../format.sh',
    `sed -i.bak 's/^  \\([a-z]\\)/    \\1/' src/cart.js src/discount.js; rm src/*.bak`,
  );
  const main = new Conversation(project);
  const second = new Conversation(project);
  const turn = (prompt, act, agent = main) =>
    t.test(prompt, () => assert.deepEqual(agent.turn(prompt, act), { lines: [], heard: '' }));
  /** The person, between two of the agent's calls. */
  const meanwhile = (script) => (pause(), project.sh(script), pause());
  const colleague = (script) =>
    project.sh(`rm -rf ../theirs; git clone -q ../origin ../theirs; cd ../theirs
      ${script}; git add -A; git commit -qm "A colleague's work"; git push -q`);

  project.sh('echo "Ask Dana about refunds in other currencies." > todo.txt');
  project.sh('echo "Prices are net of tax, and rounded once." >> README.md');
  await turn('Sketch discounts', (a) => {
    a.put(
      'src/discount.js',
      module('discount', 'const code = lookUp(order.code)', 'return code.off'),
    );
    a.replace('src/cart.js', 'return net', 'const off = discount(order);\n  return net - off');
    a.put('debug.log', 'first guess at the rounding\n');
  });
  await turn('Try it another way', (a) => {
    a.put('src/discount.js', 'export class Voucher {\n  percent = 10;\n}\n');
    a.run('git checkout -- src/cart.js && rm debug.log');
  });
  await turn('Was it broken before?', (a) => a.run('git stash -u && ls src; git stash pop'));
  await turn('Reword my sentence', (a) => {
    a.run('git stash && git stash pop');
    a.replace('README.md', /Prices.*/, 'Every amount excludes VAT.');
  });
  await turn('Put it all aside', (a) => a.run('git stash -u'));
  await turn('Bring it back', (a) => a.run('git stash pop'));
  await turn('Format the code', (a) => a.run('sh ../format.sh'));
  await turn('Vouchers were a mistake', (a) =>
    a.put('src/discount.js', module('discount', 'return order.isMember ? 5 : 0')),
  );
  await turn('Commit the code on a branch', (a) =>
    a.run('git switch -c discounts && git add src && git commit -m "Add discounts"'),
  );
  await turn('Members get nothing after all, so amend', (a) => {
    a.put('src/discount.js', 'export const SEASONAL = { winter: true };\n');
    a.run('git commit --amend --no-edit src');
  });
  await turn('Try a cache, and commit', (a) => {
    a.put('src/cache.js', module('cached', 'return memory.get(order.id)'));
    a.run('git add src && git commit -m "Add a cache"');
  });
  await turn('Undo that commit', (a) => a.run('git reset HEAD~1'));
  await turn('Commit it again', (a) => a.run('git add src && git commit -m "Add the cache again"'));
  project.sh('git add README.md todo.txt; git stash -q');
  await turn('Drop the last commit', (a) => a.run('git reset --hard HEAD~1'));
  project.sh('git stash pop -q; git add -A; git commit -qm "Write notes"');

  colleague('echo "export const RATE = 0.2;" > src/rate.js');
  await turn('Catch up', (a) =>
    a.run('git switch main && git pull && git switch discounts && git rebase main'),
  );
  await turn('Charge by weight', (a) => {
    a.replace('src/ship.js', 'return FLAT_FEE', 'return order.weight * PER_KILO');
    a.run('git commit -am "Charge by weight"');
  });
  colleague(
    "sed -i.bak 's/FLAT_FEE/zoneFee(order.country)/' src/ship.js; rm src/*.bak; echo zones > zones.md",
  );
  await turn('Merge the upstream', (a) =>
    a.run('git fetch && git merge origin/main', { conflicts: true }),
  );
  await turn('Not now, abort', (a) => a.run('git merge --abort'));
  await turn('Rebase instead', (a) => a.run('git rebase origin/main', { conflicts: true }));
  await turn('Take their side', (a) => {
    a.put('src/ship.js', module('ship', 'return zoneFee(order.country) + HANDLING'));
    a.run('git add -A && git rebase --continue');
  });
  colleague("sed -i.bak 's/zoneFee(order.country)/courierQuote(order)/' src/ship.js; rm src/*.bak");
  await turn('Pull once more', (a) =>
    a.run('git pull --no-rebase origin main', { conflicts: true }),
  );
  await turn('Resolve the conflict', (a) => {
    a.put('src/ship.js', module('ship', 'return courierQuote(order) + HANDLING'));
    a.run('git commit -a --no-edit');
  });
  await turn('Land it, and delete the branch', (a) =>
    a.run(
      'git switch main && git pull && git merge --squash discounts && git commit -m Land; git branch -D discounts',
    ),
  );

  await turn('Sketch a heading', (a) => a.replace('src/cart.js', /^/, '// Totals, in cents.\n'));
  project.sh('git push -q');
  colleague('echo "export const EMPTY = [];" >> src/cart.js');
  await turn('Pull under it', (a) => a.run('git pull --rebase --autostash'));
  await turn('No heading', (a) => a.run('git checkout src/cart.js'));
  await turn('Record the output', (a) => a.run('echo listening on a port > dev-output.log.1'));
  project.sh('echo served the index page >> dev-output.log.1');
  await turn('Remove that record', (a) => a.run('rm dev-output.log.1'));

  await turn('Install and build', (a) =>
    a.run(`mkdir -p node_modules/pad dist site && sh -c 'ls src | tee $0' site/index.html && echo pad > node_modules/pad/index.js &&
      echo bundle > dist/app.js && echo '{"pad": "1.0.0"}' > package-lock.json`),
  );
  await turn('Clean the build', (a) =>
    a.run('rm -rf dist site node_modules; git checkout package-lock.json'),
  );

  await turn('Add returns, while I edit', (a) => {
    a.put('src/returns.js', module('refund', 'return order.paid'));
    a.run('true && sh -c "sleep 0"');
    meanwhile('echo "Returns are free for thirty days." >> README.md');
    a.run('git status');
  });
  await turn('Go on, while I discard mine', (a) => {
    a.run('git stash && git stash pop');
    meanwhile('git checkout README.md');
    a.replace('src/returns.js', 'order.paid', 'order.paid - order.shipping');
  });
  project.sh('git add src; echo "Gift cards never expire." >> README.md');
  await turn('Rework what I staged, while I commit', (a) => {
    a.put('src/returns.js', 'export const POLICY = "store credit only";\n');
    a.run('git add src');
    meanwhile('git commit -qm "Mention gift cards" README.md');
  });

  project.sh('echo "Stock is counted every night at two." >> README.md');
  main.ask('Document the stock');
  main.put('README.md', `${project.read('README.md')}Counts are cached.\n`);
  meanwhile('git checkout README.md');
  await turn('I interrupted you, and threw that away');

  project.sh('echo "a scratch note about pallets" > scratch.txt');
  main.ask('Think about invoices');
  main.run('ls');
  await turn(
    'Remove scratch.txt, from another session',
    (a) => {
      a.run('rm scratch.txt');
      a.put('src/invoice.js', module('invoice', 'return render(order)'));
    },
    second,
  );
  await turn('I interrupted you again');
  await turn('Drop the invoices', (a) => a.run('rm src/invoice.js'), second);

  await turn('Have a helper draft reports', (a) =>
    a.helper('a1', () => a.put('src/report.js', module('report', 'return table(order.items)'))),
  );
  await turn('Have another start again', (a) =>
    a.helper('a2', () => a.put('src/report.js', 'export default class Chart {}\n')),
  );
  await turn('No reports after all', (a) => a.run('rm src/report.js'));

  const server = spawn(process.execPath, ['-e', DEV_SERVER], { cwd: project.root });
  t.after(() => server.kill());
  await turn('Start the server', (a) => (a.run('true', { run_in_background: true }), pause()));
  await turn('Change the tax', (a) => {
    a.replace('src/tax.js', 'RATE', 'rateIn(order.country)');
    a.run('node -e "setTimeout(() => {}, 700)"');
  });
  await turn('Compare with the old tax', (a) => a.run('git stash; sleep 1; git stash pop'));
  await turn('Commit everything', (a) => a.run('git add -A && git commit -m "Tax by country"'));
  await turn('Are we done?', pause);
  server.kill();

  await t.test('and a loss at its end is still told', () => {
    project.sh('echo "Call the warehouse about the pallets." >> todo.txt');
    const { lines } = main.turn('Tidy up', (a) => a.run('git checkout -- .'));
    assert.match(lines.join(), /error after the main agent: .*todo\.txt/);
  });
});
