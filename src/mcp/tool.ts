// The parts that every tool shares: schemas, reply, errors and progress.
import type {
  McpServer,
  StandardSchemaWithJSON,
  ToolAnnotations,
} from '@modelcontextprotocol/server';
import type { Static, TObject } from 'typebox';
import { createAjv } from '../contract/ajv.ts';
import { publicMessageOf } from '../text/error-message.ts';
import { safeJson, safeLine } from '../text/safe-text.ts';
import { explainSchemaErrors } from '../text/schema-errors.ts';

export interface Call {
  /** Aborts when the client cancels the call, or goes away. */
  signal: AbortSignal;
  /** Tells the client what is happening, if it asked to be told. */
  progress: (message: string) => void;
}

interface Tool<Input extends TObject, Output extends TObject> {
  description: string;
  input: Input;
  output: Output;
  annotations: ToolAnnotations;
  run: (args: Static<Input>, call: Call) => Promise<Static<Output>>;
}

/** Some clients start their timeout again on each progress notification. */
const HEARTBEAT_MS = 10_000;

const ajv = createAjv();

export function addTool<Input extends TObject, Output extends TObject>(
  server: McpServer,
  name: string,
  { input, output, run, ...listing }: Tool<Input, Output>,
): void {
  const schemas = {
    inputSchema: forSdk(input, withoutLengths(input)),
    outputSchema: forSdk(output, outlineOf(output)),
  };
  server.registerTool(name, { ...listing, ...schemas }, async (args, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    let sent = 0;
    let latest = 'working';
    const progress = (message: string): void => {
      latest = message;
      if (progressToken === undefined || mcpReq.signal.aborted) return;
      sent++;
      const params = { progressToken, progress: sent, message };
      // If the client has gone, the work goes on.
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    };
    const heartbeat = setInterval(() => progress(latest), HEARTBEAT_MS);
    try {
      const reply = await run(args as Static<Input>, { signal: mcpReq.signal, progress });
      // The same as text, for a client that knows no structured content.
      return { structuredContent: reply, content: [{ type: 'text', text: safeJson(reply, 0) }] };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: safeLine(publicMessageOf(error)) }] };
    } finally {
      clearInterval(heartbeat);
    }
  });
}

/** The list of tools takes room in the model's context, so it names only a reply's required keys. */
function outlineOf({ required }: TObject): object {
  return { type: 'object', required };
}

/** Also to keep the list small. The validator still enforces the lengths. */
function withoutLengths(schema: TObject): object {
  const text = JSON.stringify(schema, (key, value: unknown) =>
    /^(?:min|max)Length$/.test(key) ? undefined : value,
  );
  return JSON.parse(text) as object;
}

/** Lists `listed`, and validates by `schema`. A fault is worded as it is on the command line. */
function forSdk(schema: TObject, listed: object): StandardSchemaWithJSON {
  const json = (): Record<string, unknown> => ({ ...listed });
  return {
    '~standard': {
      version: 1,
      vendor: 'returnslip',
      jsonSchema: { input: json, output: json },
      validate(value) {
        const isValid = ajv.compile(schema);
        if (isValid(value)) return { value };
        const [fault] = explainSchemaErrors(isValid.errors);
        return { issues: [{ message: safeLine(fault!.problem) }] };
      },
    },
  };
}
