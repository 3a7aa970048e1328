import { liquidationDistancePct } from '@marketglass/markets/risk';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { positionLayout, positionsOutput, presentListing, venueTool } from '@marketglass/tools';
import { type BtsePosition, btse } from '@marketglass/venue-btse';

const DANGER_PCT = 5;
const WARNING_PCT = 10;

function riskOf(position: BtsePosition) {
  const distance = liquidationDistancePct(position);
  if (position.isLiquidating) return { risk_flag: 'danger', distance_pct: distance };
  if (distance === null) return { risk_flag: 'unknown', distance_pct: null };
  const flag = distance <= DANGER_PCT ? 'danger' : distance <= WARNING_PCT ? 'warning' : 'ok';
  return { risk_flag: flag, distance_pct: distance };
}

export const positionRisk = venueTool(btse, {
  name: 'btse_position_risk',
  title: 'BTSE liquidation risk',
  description:
    "How far each position's mark price is from BTSE's own liquidation price. risk_flag is danger within " +
    `${DANGER_PCT}%, warning within ${WARNING_PCT}%, else ok; unknown where BTSE gives no liquidation price.`,
  routes: btse.routes.positions,
  input: { symbol: nameField.optional(), ...pageInput },
  output: positionsOutput,
  example: {},
  run: async (args, account) =>
    presentListing('positions', await account.positions(args), args, {
      toRow: (position: BtsePosition) => ({
        symbol: position.symbol,
        ...riskOf(position),
        ...positionLayout.toRow(position),
      }),
      positionOf: positionLayout.positionOf,
    }),
});
