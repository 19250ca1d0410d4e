// Uncommitted work in a file that the agent then moves.
import { test } from 'node:test';
import { dispatchedAfter } from './helpers/project.ts';

const MY_EDIT = `seq -f 'committed line %g of the cart' 30 > src/cart.js; git add -A; git commit -qm cart
printf 'function prefixAll(names) {\\n  return names.map(withPrefix);\\n}\\n' >> src/cart.js`;
const MOVE = 'git mv src/cart.js src/basket.js';
const REPORT = { created: ['src/basket.js'], deleted: ['src/cart.js'] };

test('work that moves with its file is not lost', async () => {
  const project = await dispatchedAfter(MY_EDIT);
  project.sh(`${MOVE}; echo more >> src/basket.js`);
  await project.expect(REPORT, 'accept');
});

test('a move does not hide that the work was undone first', async () => {
  const project = await dispatchedAfter(MY_EDIT);
  project.sh(`git checkout -q src/cart.js; ${MOVE}`);
  await project.expect(REPORT, 'escalate', ['work-lost']);
});
