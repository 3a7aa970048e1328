import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { readPositions } from '@marketglass/venue-blinkx/account';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { accountTool, symbolInput } from './account-tool.ts';

export const getPositions = accountTool({
  name: 'blinkx_get_positions',
  title: 'Positions',
  description: 'Real net positions. One closed today is flat.',
  routes: [...INSTRUMENT_ROUTES, endpoints.positions],
  input: symbolInput,
  output: positionsOutput,
  run: async (args, { venue }) => presentPositions(await readPositions(venue, args.symbol), args),
});
