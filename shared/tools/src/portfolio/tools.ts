import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import type { RawArguments, Tool } from '@marketglass/toolkit/tool';
import { ledgerTool } from './get-ledger.ts';
import { pnlTool } from './get-pnl.ts';
import { portfolioTool } from './get-portfolio.ts';

/** `<prefix>_get_portfolio`, `<prefix>_get_pnl` and `<prefix>_get_ledger`, over every account on the venues. */
export function portfolioTools(
  prefix: string,
  venues: readonly PortfolioVenue[],
  ledgerExample: RawArguments = {},
): Tool<unknown>[] {
  return [
    portfolioTool(prefix, venues),
    ...[pnlTool, ledgerTool].map((build) => ({ ...build(prefix, venues), example: ledgerExample })),
  ];
}
