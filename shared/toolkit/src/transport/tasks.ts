// The SDK's own extension needs its `McpServer`, which would slow every start. The low-level server can serve the methods.
import { isRecord } from '@marketglass/core/collections';
import {
  CLIENT_CAPABILITIES_META_KEY,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { App, Call } from '../app.ts';

const EXTENSION = 'io.modelcontextprotocol/tasks';
const METHODS = ['tasks/get', 'tasks/cancel', 'tasks/update'] as const;
const params = z.looseObject({ taskId: z.string() });

export const TASKS_CAPABILITY = { [EXTENSION]: {} };

export const loadTasks = () => import('../jobs/tasks.ts');

/** A client says so in each request. Those of the 2025 protocol cannot. */
export function acceptsTasks({ mcpReq }: ServerContext): boolean {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY];
  return isRecord(capabilities) && isRecord(capabilities.extensions) && EXTENSION in capabilities.extensions;
}

export function serveTasks(server: Server, app: App, callOf: (context: ServerContext) => Call): void {
  for (const method of METHODS) {
    server.setRequestHandler(method, { params }, async ({ taskId }, context) => {
      if (!context.mcpReq.envelope) throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
      if (!acceptsTasks(context)) {
        throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { extensions: TASKS_CAPABILITY } });
      }
      const { TASK_METHODS } = await loadTasks();
      return { resultType: 'complete', ...(await TASK_METHODS[method](app, taskId, callOf(context))) };
    });
  }
}
