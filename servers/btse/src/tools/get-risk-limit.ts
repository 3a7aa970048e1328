import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';
import { z } from 'zod';

export const getRiskLimit = venueTool(btse, {
  name: 'btse_get_risk_limit',
  title: 'BTSE risk limit',
  description:
    "The largest position value that the account may hold in one futures market, and that market's tiers with " +
    'their margin rates and highest leverage.',
  routes: btse.routes.riskLimit,
  input: { symbol: nameField },
  output: z.object({
    symbol: z.string(),
    risk_limit: z.number(),
    level: z.number().nullable(),
    tiers: tableSchema.optional(),
    ...trustOutput,
  }),
  example: { symbol: 'BTC-PERP' },
  async run({ symbol }, account) {
    const limit = await account.riskLimit(symbol);
    const tiers = limit.tiers?.map((tier) => ({
      level: tier.riskLevel,
      risk_limit: tier.riskLimitValue,
      initial_margin_rate: tier.initialMarginRate,
      maintenance_margin_rate: tier.maintenanceMarginRate,
      max_leverage: tier.maxLeverage,
    }));
    return {
      symbol: limit.symbol,
      risk_limit: limit.riskLimit,
      level: limit.riskLimitLevel,
      tiers: tiers && toTable(tiers),
      complete: limit.complete,
      warnings: limit.warnings,
      as_of: isoTime(limit.asOf),
    };
  },
});
