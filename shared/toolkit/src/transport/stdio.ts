import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from './mcp-server.ts';

/** Resolves when the client leaves or the process is told to stop. */
export async function serveOnStdio(app: App, stopped: Promise<void>): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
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
}
