import type { Route } from '@marketglass/core/route';
import type { OpenOrders } from '@marketglass/exchange/model/order';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { ordersOutput, presentOrders } from './orders.ts';

export const marketField = z.enum(['spot', 'futures']).optional();
export const orderFilterInput = { symbol: nameField.optional(), market: marketField };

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
