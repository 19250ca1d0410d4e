import type { Part, Proposer } from '../proposer.ts';

/** A build folder of our own keeps the user's options as they are. It hides itself from git. */
const BUILD = 'build-checks';
const RUN = [
  `cmake -E make_directory ${BUILD}`,
  `echo '*' > ${BUILD}/.gitignore`,
  `cmake -S . -B ${BUILD}{options}`,
  `cmake --build ${BUILD}`,
  `ctest --test-dir ${BUILD} -C Debug --output-on-failure`,
].join(' && ');

const listsOf = (part: Part): string => part.text('CMakeLists.txt').replace(/#.*/g, '');
const isProject = (part: Part): boolean => /^\s*project *\(/im.test(listsOf(part));

export const proposer: Proposer = {
  knows: ['ctest'],
  manifests: ['CMakeLists.txt'],
  checksOf(part, parts) {
    if (!isProject(part) || parts.some((above) => part.isInside(above))) return [];
    const lists = listsOf(part);
    if (!/\benable_testing *\(|\binclude *\( *CTest\b/i.test(lists)) return [];
    // Many libraries build their tests only when asked to.
    const switches = lists.matchAll(
      /\boption *\( *((?:\w+_)?(?:BUILD|ENABLE)_(?:UNIT_)?TEST(?:S|ING)?)\s/gi,
    );
    const options = [...switches].map(([, name]) => ` -D${name}=ON`).join('');
    return [{ name: 'ctest', run: RUN.replace('{options}', options) }];
  },
};
