import type { FundingRate } from '@marketglass/markets/model/market-data';
import { barePageInput } from '@marketglass/toolkit/paging';
import { fundingLayout, fundingOutput } from '@marketglass/tools/funding';
import { presentListing } from '@marketglass/tools/listing';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { FUNDING_RATE_ENDPOINTS } from '@marketglass/venue-bitget/market/funding';
import { z } from 'zod';
import { marketTool, symbolsField } from './support.ts';

const hourlySize = ({ rate, intervalHours }: FundingRate) => Math.abs(rate) / (intervalHours ?? 8);

export const getFundingRates = marketTool({
  name: 'bitget_get_funding_rates',
  title: 'Funding now',
  description:
    "The next funding of perpetuals, largest first, annualised by each one's interval. Longs pay a positive rate.",
  routes: FUNDING_RATE_ENDPOINTS,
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
