import { epochMs, nonZeroNumeric, numeric, optionalStep, optionalText } from '@marketglass/gate/reply-fields';
import { hasBlank, isUneven } from '@marketglass/gate/rows';
import { candleRowWithQuoteVolume } from '@marketglass/markets/candles/rows';
import { paymentAt } from '@marketglass/markets/funding';
import type { Market } from '@marketglass/markets/model/market';
import { z } from 'zod';

/** The published fees of an account with no discount. Binance's API tells fees only to a request with a key. */
export const TAKER_FEES = { spot: 0.001, futures: 0.0005 };

/** A market's filters, of which two give its steps. */
export const steps = z
  .array(z.object({ filterType: z.string(), tickSize: optionalStep, stepSize: optionalStep }))
  .catch([])
  .transform((filters) => ({
    priceStep: filters.find(({ filterType }) => filterType === 'PRICE_FILTER')?.tickSize ?? null,
    quantityStep: filters.find(({ filterType }) => filterType === 'LOT_SIZE')?.stepSize ?? null,
  }));

const marketRow = z
  .object({
    symbol: z.string(),
    baseAsset: z.string(),
    quoteAsset: z.string(),
    marginAsset: z.string().optional(),
    contractType: z.string().optional(),
    status: optionalText,
    onboardDate: nonZeroNumeric,
    deliveryDate: nonZeroNumeric,
    filters: steps,
  })
  .refine((row) => row.contractType !== undefined || row.marginAsset === undefined, 'a contract has no contractType')
  .transform(
    ({
      symbol,
      baseAsset,
      quoteAsset,
      marginAsset,
      contractType,
      status,
      onboardDate,
      deliveryDate,
      filters,
    }): Market => ({
      symbol,
      // A dated contract that has settled has an empty contract type.
      market: contractType === undefined ? 'spot' : contractType.includes('PERPETUAL') ? 'perpetual' : 'future',
      base: baseAsset,
      quote: quoteAsset,
      settle: contractType === undefined ? null : (marginAsset ?? quoteAsset),
      contractSize: 1,
      ...filters,
      listedAt: onboardDate,
      isTrading: status === null ? undefined : status === 'TRADING',
      // A perpetual is due in the year 2100 until its delisting is announced.
      delistedAt: deliveryDate,
      takerFee: TAKER_FEES[contractType === undefined ? 'spot' : 'futures'],
    }),
  );

const paymentRow = z
  .object({ fundingTime: epochMs, fundingRate: numeric })
  .transform((row) => paymentAt(row.fundingTime, row.fundingRate));

/** Whether each market has its status and the steps that the others have, and each contract its dates. */
export const statesAllTerms = ({ symbols }: { symbols: Market[] }) =>
  !isUneven(symbols, 'priceStep', 'quantityStep') &&
  !symbols.some((row) => hasBlank(row.isTrading) || (row.market !== 'spot' && hasBlank(row.listedAt, row.delistedAt)));

export const marketsReply = z.object({ symbols: z.array(marketRow).min(1) });
export const klinesReply = z.array(candleRowWithQuoteVolume(7));
export const fundingReply = z.array(paymentRow);
