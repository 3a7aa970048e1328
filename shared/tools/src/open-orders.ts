import type { Route } from '@marketglass/core/route';
import type { OpenOrders } from '@marketglass/markets/capabilities';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { orderFilterInput } from './market-fields.ts';
import { ordersOutput, presentOrders } from './orders.ts';

export function openOrdersTool(spec: {
  name: string;
  description: string;
  routes: readonly Route[];
}): Tool<OpenOrders> {
  return defineTool({
    ...spec,
    title: 'Open orders',
    risk: 'read',
    input: z.object({ ...orderFilterInput, ...pageInput }),
    output: ordersOutput,
    example: {},
    run: async (args, { venue }: ToolContext<OpenOrders>) => presentOrders(await venue.openOrders(args), args),
  });
}
