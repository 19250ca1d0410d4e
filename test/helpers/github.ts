/** The environment of a step on GitHub. Its summary goes to `../summary.md`, its outputs to `../output`. */
export function onGitHub(project, pullRequest?) {
  return {
    ...process.env,
    GITHUB_ACTIONS: 'true',
    GITHUB_EVENT_PATH: pullRequest ? writeEvent(project, pullRequest) : '',
    GITHUB_STEP_SUMMARY: project.write('../summary.md', ''),
    GITHUB_OUTPUT: project.write('../output', ''),
  };
}

/** Of the branch `feature`, against the commit that the project started with. */
function writeEvent(project, { body, head }) {
  const pull_request = { body, base: { sha: project.base }, head: { ref: 'feature', sha: head } };
  return project.write('../event.json', JSON.stringify({ pull_request }));
}
