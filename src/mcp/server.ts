import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { VERSION } from '../contract/version.ts';
import { addCheckTool } from './check-tool.ts';
import { addJobTools } from './job-tools.ts';

/** Answers on standard input and output, for the repository of the current folder. */
export function serveMcp(onError: (error: Error) => void): { close(): Promise<void> } {
  return serveStdio(
    () => {
      const server = new McpServer(
        { name: 'returnslip', version: VERSION },
        { capabilities: { tools: { listChanged: false } } },
      );
      addCheckTool(server);
      addJobTools(server);
      return server;
    },
    { onerror: onError },
  );
}
