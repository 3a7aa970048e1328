import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { blinkx } from '@marketglass/venue-blinkx';
import { accountTool, symbolInput } from './account-tool.ts';

export const getPositions = accountTool({
  name: 'blinkx_get_positions',
  title: 'Positions',
  description: 'Real net positions. One closed today is flat.',
  routes: blinkx.routes.positions,
  input: symbolInput,
  output: positionsOutput,
  run: async (args, { venue }) => presentPositions(await venue.positions(args), args),
});
