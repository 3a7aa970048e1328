import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { blinkx } from '@marketglass/venue-blinkx';
import { accountTool, symbolInput } from './account-tool.ts';

export const getTrades = accountTool({
  name: 'blinkx_get_trades',
  title: 'Trades',
  description: "Today's real fills, newest first.",
  routes: blinkx.routes.fills,
  input: symbolInput,
  output: fillsOutput,
  run: async (args, { venue }) => presentFills(await venue.fills(args), args),
});
