import { isoTime } from '@marketglass/core/time';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { z } from 'zod';
import type { Account } from '../adapter/account/account.ts';
import { FILL_ENDPOINTS } from '../adapter/account/history.ts';
import { SESSION_ROUTES } from '../adapter/account/session.ts';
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
