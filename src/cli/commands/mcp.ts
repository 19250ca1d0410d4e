import { finished } from 'node:stream/promises';
import { serveMcp } from '../../mcp/server.ts';
import { publicMessageOf } from '../../text/error-message.ts';
import { defineCommand, warn } from '../command.ts';
import { moveToRoot } from '../server-folder.ts';
import { interruption } from '../terminal.ts';

export const command = defineCommand({
  help: `Serves grades, receipts and this repository's jobs to an MCP client, on standard input and output.

Usage: returnslip mcp

Tools: check_return, get_receipt, run_job, submit_job, job_result, list_jobs, cancel_job.

Examples:
  claude mcp add returnslip -- returnslip mcp
  codex mcp add returnslip -- returnslip mcp`,
  flags: {},
  operands: 0,
  async run() {
    await moveToRoot();
    const server = serveMcp((error) => warn(publicMessageOf(error)));
    await Promise.race([finished(process.stdin), interruption()]);
    // This aborts the calls under way, which ends any check that one of them started.
    await server.close();
    return 0;
  },
});
