import type { Proposer } from '../proposer.ts';

/** A build folder of our own keeps the user's options as they are. It hides itself from git. */
const BUILD = 'build-checks';
/** Many libraries build their tests only with an option such as `SHOP_BUILD_TESTS`. */
const TEST_OPTION = /\boption *\( *((?:\w+_)?(?:BUILD|ENABLE)_(?:UNIT_)?TEST(?:S|ING)?)\s/gi;

export const proposer: Proposer = {
  knows: ['ctest'],
  manifests: ['CMakeLists.txt'],
  checksOf(part, parts) {
    const lists = part.text('CMakeLists.txt').replace(/#.*/g, '');
    const isProject = /^\s*project *\(/im.test(lists);
    if (!isProject || parts.some((above) => part.isInside(above))) return [];
    if (!/\benable_testing *\(|\binclude *\( *CTest\b/i.test(lists)) return [];
    const options = [...lists.matchAll(TEST_OPTION)].map(([, name]) => ` -D${name}=ON`).join('');
    const steps = [
      `cmake -E make_directory ${BUILD}`,
      `echo '*' > ${BUILD}/.gitignore`,
      `cmake -S . -B ${BUILD}${options}`,
      `cmake --build ${BUILD}`,
      `ctest --test-dir ${BUILD} -C Debug --output-on-failure`,
    ];
    return [{ name: 'ctest', run: steps.join(' && ') }];
  },
};
