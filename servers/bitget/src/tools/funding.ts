import { bitgetFundingHistory } from '@marketglass/candles/sources/bitget/funding';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import type { FundingRate } from '@marketglass/exchange/model/market-data';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { fundingLayout, fundingOutput, presentFunding } from '@marketglass/tools/funding';
import { presentListing } from '@marketglass/tools/listing';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { z } from 'zod';
import { currentFunding } from '../adapter/market/funding.ts';
import { marketTool, span, symbolsField } from './support.ts';

const USUAL_SPAN = 30 * DAY;

const hourlySize = ({ rate, intervalHours }: FundingRate) => Math.abs(rate) / (intervalHours ?? 8);

export const getFundingRates = marketTool({
  name: 'bitget_get_funding_rates',
  title: 'Funding now',
  description:
    "The next funding of perpetuals, largest first, annualised by each one's interval. Longs pay a positive rate.",
  routes: [currentFunding],
  input: z.object({ symbols: symbolsField.optional(), ...barePageInput }),
  translate: symbolAsList,
  output: fundingOutput,
  example: { symbols: ['BTCUSDT', 'DOGEUSDT'] },
  run: async ({ symbols, ...request }, { venue }) =>
    presentListing('funding', await venue.fundingRates(symbols), request, {
      ...fundingLayout,
      positionOf: (funding) => [-hourlySize(funding), funding.symbol],
    }),
});

export const getFundingHistory = marketTool({
  name: 'bitget_get_funding_history',
  title: 'Funding history',
  description: "A perpetual's past funding rates, newest first; 30 days by default.",
  routes: [bitgetFundingHistory],
  input: z.object({ symbol: nameField, ...span, ...barePageInput }),
  output: fundingOutput,
  example: { symbol: 'BTCUSDT' },
  async run(args, { venue }) {
    const end = Math.min(args.end ?? Infinity, Date.now());
    const start = args.start ?? end - USUAL_SPAN;
    if (start >= end) throw invalidInput('start must be in the past and before end.');
    return presentFunding(
      await venue.fundingHistory(await venue.findMarket(args.symbol, 'futures'), { start, end }),
      args,
    );
  },
});
