import type { FundingRate } from '@marketglass/markets/model/market-data';
import { barePageInput } from '@marketglass/toolkit/paging';
import { defineTool } from '@marketglass/toolkit/tool';
import { fundingBySizeLayout, fundingOutput, presentListing, sourcedLayout } from '@marketglass/tools';
import { z } from 'zod';
import { routesOf } from '../public-data.ts';
import { readSideBySide, sideBySideInput, withLists } from './side-by-side.ts';

export const getFundingRates = defineTool({
  name: 'exchanges_get_funding_rates',
  title: 'Funding now',
  description:
    'The next funding of perpetuals, exchanges side by side, largest first. Compare annualized_pct, since intervals differ. Longs pay a positive rate.',
  risk: 'read',
  routes: routesOf('fundingRates'),
  input: z.object({ ...sideBySideInput, ...barePageInput }),
  translate: withLists,
  output: fundingOutput,
  example: { exchanges: ['binance', 'bybit', 'okx'], symbols: ['BTC/USDT:USDT'] },
  async run(args, { runtime }) {
    const listing = await readSideBySide(args, runtime, {
      offer: 'fundingRates',
      read: (account, symbols) => account.fundingRates(symbols),
      marketOf: ({ symbol }: FundingRate) => ({ symbol, market: 'perpetual' }),
    });
    return presentListing('funding', listing, args, sourcedLayout('exchange', fundingBySizeLayout));
  },
});
