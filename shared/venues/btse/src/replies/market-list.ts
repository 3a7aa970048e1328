import { nonZeroNumeric, optionalStep, optionalText } from '@marketglass/gate/reply-fields';
import { hasBlank, rowsOf } from '@marketglass/gate/rows';
import { lotOf, stepInBase } from '@marketglass/markets/lots';
import type { Market } from '@marketglass/markets/model/market';
import { z } from 'zod';

/** A listed market. Its `symbol` is the spelling of orders and positions, such as BTC-PERP. */
export interface BtseMarket extends Market {
  /** The spelling of the market-data routes, such as BTC-PERP-USDT. */
  id: string;
  /** The coin as wallets name it: SATS, where the market trades lots of K_SATS. */
  coin: string;
}

/** K_SATS-USD is priced for a thousand SATS, so it is not the market SATS/USD. */
const IN_LOTS = /^[KMB]_/;

/** A contract's id is its symbol and then its quote. */
const QUOTE_AT_END = /-USD[TC]?$/;

const listedMarket = z
  .object({
    symbol: z.string(),
    type: z.string(),
    tradeCurrency: optionalText,
    baseCurrency: z.string(),
    quoteCurrency: z.string(),
    contractSize: nonZeroNumeric,
    minPriceIncrement: optionalStep,
    minSizeIncrement: optionalStep,
    active: z.boolean().nullish(),
    becomeInactiveTime: nonZeroNumeric,
  })
  .transform((row): BtseMarket => {
    const isSpot = row.type === 'Spot';
    const [baseInSymbol = row.baseCurrency] = row.symbol.split('-');
    // On spot only K_, M_ and B_ mark a lot, since a coin's own name may start with a number.
    const lot = isSpot && !IN_LOTS.test(baseInSymbol) ? undefined : lotOf(baseInSymbol);
    return {
      id: row.symbol,
      symbol: isSpot ? row.symbol : (row.tradeCurrency ?? row.symbol.replace(QUOTE_AT_END, '')),
      market: isSpot ? 'spot' : row.type === 'FuturesPerpetual' ? 'perpetual' : 'future',
      base: lot ? baseInSymbol : row.baseCurrency,
      lot,
      baseInSymbol,
      coin: row.baseCurrency.replace(IN_LOTS, ''),
      quote: row.quoteCurrency,
      settle: isSpot ? null : row.quoteCurrency,
      listedAt: null,
      isTrading: row.active ?? undefined,
      delistedAt: row.becomeInactiveTime,
      contractSize: isSpot ? 1 : row.contractSize,
      priceStep: row.minPriceIncrement,
      quantityStep: stepInBase(row.minSizeIncrement, isSpot ? 1 : row.contractSize),
    };
  });

export const marketList = z
  .object({ symbols: rowsOf(listedMarket).refine(({ rows }) => rows.length > 0, 'it lists no market') })
  // A market that lacks a term stays listed, but the cache must not keep such a list for its hour.
  .transform(({ symbols }) => ({
    ...symbols,
    isFlawed: symbols.rows.some((row) => hasBlank(row.contractSize, row.priceStep, row.quantityStep, row.isTrading)),
  }));
