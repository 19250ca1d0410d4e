// Rows of a Claude Code transcript. Each is a millisecond later than the one before.
let last = 0;

function row(type, content, cwd = '/r') {
  last = Math.max(last + 1, Date.now());
  return { type, cwd, timestamp: new Date(last).toISOString(), message: { content } };
}

export const promptRow = (text) => row('user', text);
export const replyRow = (text) => row('assistant', [{ type: 'text', text }]);

/** A call and its result, which is some output or `{ error }`. */
export function callRows(name, input, result = '', cwd = '/r') {
  const id = `call-${last}`;
  const answer = {
    tool_use_id: id,
    content: result.error ?? result,
    is_error: Boolean(result.error),
  };
  return [
    row('assistant', [{ type: 'tool_use', id, name, input }], cwd),
    row('user', [{ type: 'tool_result', ...answer }], cwd),
  ];
}

export const jsonLines = (rows) => rows.map((each) => `${JSON.stringify(each)}\n`).join('');
