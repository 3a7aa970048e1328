// The load benchmark's baseline: a minimal SDK server with one tool, which returns the result in PAYLOAD.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';

const result = JSON.parse(process.env.PAYLOAD);

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: 'bare', version: '1' });
  server.registerTool(process.env.TOOL, {}, () => result);
  return server;
});

const listener = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1', () => {
  process.stderr.write(`listening on http://127.0.0.1:${listener.address().port}/mcp\n`);
});
