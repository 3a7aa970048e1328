import { riskiestFirst, type WithRisk } from '@marketglass/markets/risk';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { positionLayout, positionsOutput, presentPositions, venueTool, withStopCover } from '@marketglass/tools';
import { type BtsePosition, btse } from '@marketglass/venue-btse';

const DANGER_PCT = 5;
const WARNING_PCT = 10;

type Held = WithRisk<BtsePosition>;

function riskOf(position: Held) {
  const distance = position.liquidationDistancePct;
  if (position.isLiquidating) return { risk_flag: 'danger', distance_pct: distance };
  if (distance === null) return { risk_flag: 'unknown', distance_pct: null };
  const flag = distance <= DANGER_PCT ? 'danger' : distance <= WARNING_PCT ? 'warning' : 'ok';
  return { risk_flag: flag, distance_pct: distance };
}

const layout = {
  ...positionLayout,
  toRow: (position: Held) => ({
    symbol: position.symbol,
    ...riskOf(position),
    stop_coverage_pct: position.stopCoveragePct,
    ...positionLayout.toRow(position),
  }),
};

const compare = (a: Held, b: Held) => Number(b.isLiquidating) - Number(a.isLiquidating) || riskiestFirst(a, b);

export const positionRisk = venueTool(btse, {
  name: 'btse_position_risk',
  title: 'BTSE liquidation risk',
  description:
    "How far each position's mark price is from BTSE's own liquidation price, riskiest first. risk_flag is danger within " +
    `${DANGER_PCT}%, warning within ${WARNING_PCT}%, else ok; unknown where BTSE gives no liquidation price.`,
  routes: [...new Set([...btse.routes.positions, ...btse.routes.openOrders])],
  input: { symbol: nameField.optional(), ...pageInput },
  output: positionsOutput,
  example: {},
  async run(args, account, { runtime }) {
    const readOrders = () => account.openOrders({ symbol: args.symbol, market: 'futures' });
    const listing = await withStopCover(await account.positions(args), readOrders, runtime.timing);
    return presentPositions(listing, args, layout, compare);
  },
});
