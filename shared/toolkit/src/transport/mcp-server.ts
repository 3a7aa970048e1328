import { ProtocolError, ProtocolErrorCode, Server, type ServerContext, type Tool } from '@modelcontextprotocol/server';
import type { App, Call } from '../app.ts';
import type { ToolEntry } from '../manifest.ts';
import type { Caller } from '../policy/enforcer.ts';
import { riskLabels } from '../risk.ts';
import type { Progress } from '../tool.ts';
import { unpaged } from './lists.ts';
import { PAGES_CAPABILITY, pageLabels, showsPages } from './pages.ts';
import { servePrompts } from './prompts.ts';
import { serveResources } from './resources.ts';
import { acceptsTasks, loadTasks, serveTasks, TASKS_CAPABILITY } from './tasks.ts';

/** Room for about 150,000 candles sent as an argument. */
export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

const DEMO_NOTICE = ' This server is in demo mode: all data is simulated.';

function listed(tool: ToolEntry): Tool {
  const { name, title, description, inputSchema, outputSchema, risk, routes } = tool;
  const { annotations, _meta } = riskLabels(risk, routes.length > 0);
  return {
    name,
    title,
    description,
    inputSchema,
    outputSchema,
    annotations,
    _meta: { ..._meta, ...pageLabels(tool) },
  } as Tool;
}

function callOf(context: ServerContext, caller: Caller, server: Server): Call {
  const { mcpReq } = context;
  const progressToken = mcpReq._meta?.progressToken;
  let reached = -Infinity;
  const reportProgress = (update: Progress) => {
    if (progressToken === undefined || update.progress <= reached) return;
    reached = update.progress;
    // Progress is a courtesy: a client that has gone must not fail the work.
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, ...update } }).catch(() => {});
  };
  return { caller, signal: mcpReq.signal, reportProgress, showsPages: showsPages(server, context) };
}

/** Serves both protocol eras. Over HTTP it runs for every request, so it builds nothing costly. */
export function createMcpServer(app: App, caller: Caller): Server {
  const { name, title, version, instructions, tools } = app.manifest;
  const hasLongTools = tools.some(({ isLong }) => isLong);
  const draws = tools.some(({ drawsWith }) => drawsWith);
  const server = new Server(
    { name: `marketglass-${name}`, title, version },
    {
      instructions: instructions + (app.options.demo ? DEMO_NOTICE : ''),
      capabilities: {
        tools: { listChanged: false },
        resources: {},
        prompts: {},
        extensions: { ...(hasLongTools && TASKS_CAPABILITY), ...(draws && PAGES_CAPABILITY) },
      },
    },
  );
  server.setRequestHandler(
    'tools/list',
    unpaged(() => ({ tools: app.visibleTools(caller).map(listed) })),
  );
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const tool = tools.find((candidate) => candidate.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${params.name.slice(0, 80)}`);
    const args = params.arguments ?? {};
    const call = callOf(context, caller, server);
    if (tool.isLong && acceptsTasks(context)) return (await loadTasks()).callAsTask(app, tool, args, call);
    return app.callTool(tool, args, call);
  });
  if (hasLongTools) serveTasks(server, app, (context) => callOf(context, caller, server));
  serveResources(server, app, caller, (context) => callOf(context, caller, server));
  servePrompts(server, app, caller);
  return server;
}
