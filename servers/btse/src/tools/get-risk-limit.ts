import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { riskLimit, riskTiers } from '@marketglass/venue-btse/endpoints';
import { listRiskTiers, readRiskLimit } from '@marketglass/venue-btse/terms';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';

export const getRiskLimit = accountTool({
  name: 'btse_get_risk_limit',
  title: 'BTSE risk limit',
  description:
    "The largest position value that the account may hold in one futures market, and that market's tiers with " +
    'their margin rates and highest leverage.',
  routes: [riskLimit, riskTiers],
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
    const market = await account.candles.findMarket(symbol, 'futures');
    const [{ data, asOf }, tiers] = await Promise.all([
      readRiskLimit(account, market),
      listRiskTiers(account, market).catch(expectedFailure),
    ]);
    const own = { symbol: data.symbol, risk_limit: data.riskLimit, level: data.riskLimitLevel, as_of: isoTime(asOf) };
    if (tiers instanceof CodedError) {
      return { ...own, complete: false, warnings: [`The tiers are missing (${tiers.code}): ${tiers.message}`] };
    }
    const rows = tiers.items.map((tier) => ({
      level: tier.riskLevel,
      risk_limit: tier.riskLimitValue,
      initial_margin_rate: tier.initialMarginRate,
      maintenance_margin_rate: tier.maintenanceMarginRate,
      max_leverage: tier.maxLeverage,
    }));
    return { ...own, tiers: toTable(rows), complete: tiers.complete, warnings: tiers.warnings };
  },
});
