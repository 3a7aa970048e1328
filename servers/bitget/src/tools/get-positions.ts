import type { Positions } from '@marketglass/markets/capabilities';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { POSITION_ENDPOINTS } from '@marketglass/venue-bitget/account/positions';
import { SESSION_ROUTES } from '@marketglass/venue-bitget/account/session';
import { z } from 'zod';

export const getPositions = defineTool({
  name: 'bitget_get_positions',
  title: 'Positions',
  description: 'Your futures positions, coin-margined too, sized in the base coin.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...Object.values(POSITION_ENDPOINTS)],
  input: z.object({ symbol: nameField.optional(), ...barePageInput }),
  output: positionsOutput,
  example: {},
  run: async (args, { venue }: ToolContext<Positions>) => presentPositions(await venue.positions(args), args),
});
