import { isoTime } from '@marketglass/core/time';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import type { Account } from '@marketglass/venue-bitget/account/account';
import { FILL_ENDPOINTS } from '@marketglass/venue-bitget/account/history';
import { SESSION_ROUTES } from '@marketglass/venue-bitget/account/session';
import { z } from 'zod';
import { historyInput } from './support.ts';

export const getFills = defineTool({
  name: 'bitget_get_fills',
  title: 'Own fills',
  description: 'Your own trades with fees, newest first; 7 days by default, back to 90.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...FILL_ENDPOINTS],
  input: historyInput,
  output: fillsOutput.extend({ start: z.string() }),
  example: {},
  async run(args, { venue }: ToolContext<Account>) {
    const history = await venue.fills(args);
    return { start: isoTime(history.start), ...presentFills(history, args) };
  },
});
