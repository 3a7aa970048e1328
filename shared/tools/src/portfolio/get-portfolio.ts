import { divide, multiply } from '@marketglass/core/decimal';
import { isoTime } from '@marketglass/core/time';
import { isDollar } from '@marketglass/markets/portfolio/conversions';
import { type Holdings, readHoldings } from '@marketglass/markets/portfolio/holdings';
import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import { assetTotals, exposures, sumKnown } from '@marketglass/markets/portfolio/totals';
import { trustOutput } from '@marketglass/toolkit/paging';
import { fitTable, type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { accountsTool, currencyField } from './accounts-tool.ts';
import { figure, pricingOutput, rounded } from './figures.ts';
import { portfolioFigure } from './pictures.ts';
import { alertsOf, positionRow, rankPositions } from './position-risks.ts';

/** Three tables of this size leave room for the alerts and for every account's warnings. */
const MAX_TABLE_CHARACTERS = 7000;

const output = z.object({
  currency: z.string(),
  net_worth: figure,
  unrealized_pnl: figure,
  accounts: tableSchema,
  assets: tableSchema,
  exposure: tableSchema,
  positions: tableSchema,
  alerts: z.array(z.string()),
  ...pricingOutput,
  ...trustOutput,
});

const valuesOf = (rows: { value: number | null }[]) => rows.map(({ value }) => value);

function presentPortfolio(portfolio: Holdings, currency: string) {
  const { items: accounts, dollar, pricing } = portfolio;
  const money = (amount: number | null) => rounded(amount, isDollar(currency) ? 2 : 8);
  const holdings = accounts.flatMap((account) => account.holdings);
  const held = accounts.flatMap((account) => account.positions ?? []);
  const ranked = rankPositions(accounts);
  const netWorth = sumKnown(valuesOf(holdings));
  const shareOf = (value: number | null) =>
    value === null || netWorth === null || netWorth <= 0 ? null : rounded(divide(multiply(value, 100), netWorth), 2);
  const dustLimit = dollar ?? 0;
  const cuts: string[] = [];
  function cutToFit(name: string, rows: Row[]) {
    const table = fitTable(rows, MAX_TABLE_CHARACTERS);
    const shown = table.rows.length;
    if (shown < rows.length)
      cuts.push(`${name} shows the first ${shown} of ${rows.length} rows. The totals count all.`);
    return table;
  }
  return {
    currency,
    net_worth: money(netWorth),
    unrealized_pnl: accounts.some(({ positions }) => positions)
      ? money(sumKnown(held.map(({ unrealizedValue }) => unrealizedValue)))
      : null,
    accounts: toTable(
      accounts.map(({ member, failure, complete, holdings: own }) => ({
        account: member.name,
        value: failure ? null : money(sumKnown(valuesOf(own))),
        status: failure?.code ?? 'ok',
        complete,
      })),
    ),
    assets: cutToFit(
      'assets',
      assetTotals(holdings, dustLimit).map(({ asset, quantity, value }) => ({
        asset,
        quantity,
        value: money(value),
        share_pct: shareOf(value),
      })),
    ),
    exposure: cutToFit(
      'exposure',
      exposures(holdings, held, dustLimit).map(({ netValue, ...sizes }) => ({ ...sizes, net_value: money(netValue) })),
    ),
    positions: cutToFit('positions', ranked.map(positionRow)),
    alerts: alertsOf(ranked),
    pricing,
    complete: portfolio.complete,
    warnings: [...portfolio.warnings, ...cuts],
    as_of: isoTime(portfolio.asOf),
  };
}

export function portfolioTool(prefix: string, venues: readonly PortfolioVenue[]) {
  return accountsTool(venues, {
    name: `${prefix}_get_portfolio`,
    title: 'Portfolio',
    description: 'What you are worth and exposed to: net worth, assets, net exposure by coin, positions and alerts.',
    reads: ['equity', 'positions', 'openOrders', 'markets', 'tickers', 'fundingRates'],
    input: { currency: currencyField, generate_chart: z.boolean().optional() },
    output,
    async run({ currency, generate_chart }, selection, { timing }) {
      const result = presentPortfolio(await readHoldings(selection, currency, timing), currency);
      if (!generate_chart) return result;
      return { ...result, drawn: { figure: portfolioFigure(result), numbers: 'In accounts, assets and exposure.' } };
    },
  });
}
