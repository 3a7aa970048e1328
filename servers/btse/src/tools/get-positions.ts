import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { positions } from '@marketglass/venue-btse/endpoints';
import { listPositions } from '@marketglass/venue-btse/positions';
import { accountTool } from './account-tool.ts';

export const getPositions = accountTool({
  name: 'btse_get_positions',
  title: 'BTSE positions',
  description:
    'Open futures positions, in the base coin; hedge mode gives several for one symbol. leverage is the setting of ' +
    'an isolated position and the current, effective figure of a cross one.',
  routes: [positions],
  input: { symbol: nameField.optional(), ...pageInput },
  output: positionsOutput,
  example: {},
  run: async (args, account) => presentPositions(await listPositions(account, args.symbol), args),
});
