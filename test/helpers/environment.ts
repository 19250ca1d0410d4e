/** Sets variables for the rest of one test. The library's checks inherit them. */
export function withVariables(context, variables) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  context.after(() => {
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, before);
  });
}
