import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { ERROR_META_KEY } from '../result.ts';
import { boundedLines } from './bounded-lines.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from './mcp-server.ts';

const TOO_LONG = {
  code: ProtocolErrorCode.InvalidRequest,
  message: `The message is over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB, and was dropped. Pass large data as a file.`,
  data: { [ERROR_META_KEY]: { code: 'limit_exceeded', retryable: false } },
};

/** Resolves when the client leaves or the process is told to stop. */
export async function serveOnStdio(app: App, stopped: Promise<void>): Promise<void> {
  const lines = boundedLines(MAX_MESSAGE_BYTES, (id) => {
    log(TOO_LONG.message);
    if (id !== undefined) void transport.send({ jsonrpc: '2.0', id, error: TOO_LONG });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(lines), process.stdout, {
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  const handle = serveStdio(() => createMcpServer(app, LOCAL_CALLER), {
    transport,
    onerror: (error) => log(error.message),
  });
  const closed = new Promise<void>((resolve) => {
    const sdkOnClose = transport.onclose;
    transport.onclose = () => {
      sdkOnClose?.();
      resolve();
    };
  });
  await Promise.race([closed, stopped]);
  await handle.close();
  process.stdin.unpipe(lines);
}
