import type { VenueClient } from '@marketglass/gate/client';
import { nonZeroNumeric, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { hasBlank } from '@marketglass/gate/rows';
import { lotOf } from '@marketglass/markets/lots';
import type { Market } from '@marketglass/markets/model/market';
import type { MarketLists } from '@marketglass/markets/symbols';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { COIN_MARGINED, PRODUCT_TYPES, type ProductType } from '../categories.ts';
import { publicEndpoint } from '../endpoint.ts';

export interface BitgetMarket extends Market {
  /** Undefined for spot. */
  productType: ProductType | undefined;
  status: string | null;
  priceStep: number | null;
  quantityStep: number | null;
  minQuantity: number | null;
  /** A market that is sized in its quote currency has these in place of `quantityStep` and `minQuantity`. */
  quoteQuantityStep?: number | null;
  minQuoteQuantity?: number | null;
  minValueUsdt: number | null;
  makerFee: number | null;
  takerFee: number | null;
  maxLeverage: number | null;
  fundingHours: number | null;
  expiresAt: number | null;
}

const step = (decimals: number | null, units: number | null = 1) =>
  decimals === null ? null : Number(`${units ?? 1}e${-decimals}`);

/** Under any other status, such as `maintain` or `limit_open`, the market is still listed. */
const DELISTED_STATUSES = ['off', 'offline'];

const statusOf = (status: string | null) => ({
  status,
  isTrading: status === null ? undefined : !DELISTED_STATUSES.includes(status),
});

const sharedFields = z.object({
  symbol: z.string(),
  baseCoin: z.string(),
  quoteCoin: z.string(),
  makerFeeRate: optionalNumeric,
  takerFeeRate: optionalNumeric,
  minTradeUSDT: nonZeroNumeric,
  offTime: optionalNumeric,
});

const sharedPart = (row: z.output<typeof sharedFields>) => ({
  symbol: row.symbol,
  base: row.baseCoin,
  quote: row.quoteCoin,
  makerFee: row.makerFeeRate,
  takerFee: row.takerFeeRate,
  minValueUsdt: row.minTradeUSDT,
  // `offTime` is -1 or empty until a delisting is planned.
  delistedAt: row.offTime !== null && row.offTime > 0 ? row.offTime : null,
});

const spotRow = sharedFields
  .extend({
    status: optionalText,
    pricePrecision: optionalNumeric,
    quantityPrecision: optionalNumeric,
    minTradeAmount: nonZeroNumeric,
    openTime: nonZeroNumeric,
  })
  .transform(
    (row): BitgetMarket => ({
      ...sharedPart(row),
      market: 'spot',
      productType: undefined,
      settle: null,
      contractSize: 1,
      ...statusOf(row.status),
      priceStep: step(row.pricePrecision),
      quantityStep: step(row.quantityPrecision),
      minQuantity: row.minTradeAmount,
      maxLeverage: null,
      fundingHours: null,
      listedAt: row.openTime,
      expiresAt: null,
    }),
  );

const contractRow = sharedFields
  .extend({
    symbolType: optionalText,
    symbolStatus: optionalText,
    pricePlace: optionalNumeric,
    priceEndStep: optionalNumeric,
    sizeMultiplier: nonZeroNumeric,
    minTradeNum: nonZeroNumeric,
    maxLever: nonZeroNumeric,
    fundInterval: nonZeroNumeric,
    launchTime: nonZeroNumeric,
    deliveryTime: nonZeroNumeric,
  })
  .transform(
    (row): Omit<BitgetMarket, 'productType'> => ({
      ...sharedPart(row),
      market: row.symbolType === 'delivery' ? 'future' : 'perpetual',
      lot: lotOf(row.baseCoin),
      settle: row.quoteCoin,
      contractSize: 1,
      ...statusOf(row.symbolStatus),
      priceStep: step(row.pricePlace, row.priceEndStep),
      quantityStep: row.sizeMultiplier,
      minQuantity: row.minTradeNum,
      maxLeverage: row.maxLever,
      fundingHours: row.fundInterval,
      listedAt: row.launchTime,
      expiresAt: row.symbolType === 'delivery' ? row.deliveryTime : null,
    }),
  );

const coinMarginedRow = sharedFields
  .extend({
    // On this route `symbolType` is the asset class, and `type` tells a perpetual from a dated future.
    type: z.string(),
    status: optionalText,
    priceMultiplier: nonZeroNumeric,
    quantityMultiplier: nonZeroNumeric,
    minOrderQty: nonZeroNumeric,
    minOrderAmount: nonZeroNumeric,
    maxLeverage: nonZeroNumeric,
    fundInterval: nonZeroNumeric,
    launchTime: nonZeroNumeric,
    deliveryTime: nonZeroNumeric,
  })
  .transform(
    (row): BitgetMarket => ({
      ...sharedPart(row),
      market: row.type === 'delivery' ? 'future' : 'perpetual',
      productType: COIN_MARGINED,
      settle: row.baseCoin,
      contractSize: 1,
      ...statusOf(row.status),
      priceStep: row.priceMultiplier,
      quantityStep: null,
      minQuantity: null,
      quoteQuantityStep: row.quantityMultiplier,
      minQuoteQuantity: row.minOrderQty,
      minValueUsdt: row.minOrderAmount,
      maxLeverage: row.maxLeverage,
      fundingHours: row.fundInterval,
      listedAt: row.launchTime,
      expiresAt: row.type === 'delivery' ? row.deliveryTime : null,
    }),
  );

function lacksTerm(listed: Omit<BitgetMarket, 'productType'>): boolean {
  const { market, status, priceStep, quantityStep, quoteQuantityStep, makerFee, takerFee, minValueUsdt } = listed;
  if (hasBlank(status, priceStep, quantityStep ?? quoteQuantityStep, makerFee, takerFee, minValueUsdt)) return true;
  if (market === 'spot') return hasBlank(listed.listedAt);
  const { maxLeverage, minQuantity, minQuoteQuantity, expiresAt, fundingHours } = listed;
  return hasBlank(maxLeverage, minQuantity ?? minQuoteQuantity, market === 'future' ? expiresAt : fundingHours);
}

function marketList<Listed extends Omit<BitgetMarket, 'productType'>>(path: string, row: z.ZodType<Listed>) {
  return publicEndpoint(path, z.array(row), { keepMs: KEEP.markets, isPlausible: (all) => !all.some(lacksTerm) });
}

const spotSymbols = marketList('v2/spot/public/symbols', spotRow);
const contracts = marketList('v2/mix/market/contracts', contractRow);
const instruments = marketList('v3/market/instruments', coinMarginedRow);

export const MARKET_ENDPOINTS = [spotSymbols, contracts, instruments];

/** One product's markets: spot when there is no product type. */
export async function readMarkets(client: VenueClient, productType?: ProductType) {
  if (!productType) return client.read(spotSymbols);
  if (productType === COIN_MARGINED) return client.read(instruments, { category: productType });
  const answer = await client.read(contracts, { productType });
  return { ...answer, data: answer.data.map((contract): BitgetMarket => ({ ...contract, productType })) };
}

export function marketLists(client: VenueClient): MarketLists<BitgetMarket> {
  const list = async (productType?: ProductType) => (await readMarkets(client, productType)).data;
  return {
    venue: 'Bitget',
    spot: () => list(),
    futures: async () => (await Promise.all(PRODUCT_TYPES.map((productType) => list(productType)))).flat(),
  };
}
