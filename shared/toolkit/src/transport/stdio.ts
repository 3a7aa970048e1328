import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { ERROR_META_KEY } from '../result.ts';
import { drain } from '../shutdown.ts';
import { boundedLines } from './bounded-lines.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from './mcp-server.ts';
import { watchOpenRequests } from './open-requests.ts';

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
  // The SDK would close at the end of the input, and drop the answers that are still to come.
  const transport = new StdioServerTransport(process.stdin.pipe(lines, { end: false }), process.stdout, {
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
  const answered = watchOpenRequests(transport);
  const inputEnded = finished(process.stdin, { writable: false })
    .catch(() => {})
    .then(() => setImmediate());
  const leaving = Promise.race([closed, stopped]);
  await Promise.race([inputEnded, leaving]);
  // A client kills a server soon after it signals, so only the end of the input leaves time for calls to finish.
  await drain(app, () => Promise.race([answered(), closed]), leaving);
  await handle.close();
  process.stdin.unpipe(lines);
}
