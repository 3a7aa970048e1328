import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { readTrades } from '@marketglass/venue-blinkx/account';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { accountTool, symbolInput } from './account-tool.ts';

export const getTrades = accountTool({
  name: 'blinkx_get_trades',
  title: 'Trades',
  description: "Today's real fills, newest first.",
  routes: [...INSTRUMENT_ROUTES, endpoints.trades],
  input: symbolInput,
  output: fillsOutput,
  run: async (args, { venue }) => presentFills(await readTrades(venue, args.symbol), args),
});
