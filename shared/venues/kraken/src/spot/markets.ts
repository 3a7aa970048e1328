import { multiply } from '@marketglass/core/decimal';
import { badReply } from '@marketglass/gate/reply';
import { type Listing, withGap } from '@marketglass/markets/listing';
import { stepOfDecimals } from '@marketglass/markets/lots';
import type { Market } from '@marketglass/markets/model/market';
import type { Ticker } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import { usualCode } from '../fields.ts';
import type { Session } from '../session.ts';
import { assets, pairs, tickers } from './api.ts';

/** The oldest assets have an X or a Z before their short name. Some new ones only look so, such as ZETA. */
const MAY_HAVE_PREFIX = /^[XZ][A-Z]{3}$/;

/** Kraken's short name for each asset code: XBT for XXBT. */
async function readShortNames(session: Session) {
  const { rows, faults } = (await session.publicSpot.read(assets)).data;
  const names = new Map(rows.map(({ id, altname }) => [id, altname]));
  function nameOf(code: string): string {
    if (names.has(code) || faults.length === 0 || !MAY_HAVE_PREFIX.test(code)) return names.get(code) ?? code;
    throw badReply('Kraken', assets.path, `does not say which coin ${code} is (${faults[0]})`);
  }
  return { nameOf, has: (code: string) => names.has(code) };
}

const WALLETS_BY_SUFFIX = new Map([
  ['S', 'earn'],
  ['M', 'earn'],
  ['B', 'earn'],
  ['F', 'earn'],
  ['P', 'earn'],
  ['HOLD', 'hold'],
]);

/** Gives a function that reads a balance's code, such as XXBT or DOT28.S, as a wallet and a usual asset code. */
export async function readAssetCodes(session: Session) {
  const shortNames = await readShortNames(session);
  const assetOf = (code: string) => usualCode(shortNames.nameOf(code));
  return (code: string): { wallet: string; asset: string } => {
    const [stem = code, suffix = ''] = code.split('.');
    const wallet = WALLETS_BY_SUFFIX.get(suffix);
    if (!wallet) return { wallet: 'spot', asset: assetOf(code) };
    // A bonded stake has its days of unbonding after the coin's name.
    const coin = suffix === 'S' && !shortNames.has(stem) ? stem.replace(/(?<=[A-Z])\d\d$/, '') : stem;
    return { wallet, asset: assetOf(coin) };
  };
}

export async function readMarkets(session: Session): Promise<Listing<Market>> {
  const [shortNames, answer] = await Promise.all([readShortNames(session), session.publicSpot.read(pairs)]);
  const listing = listingOf(answer, 'Kraken', 'spot markets');
  const items = listing.items.map((row): Market => {
    const baseInSymbol = shortNames.nameOf(row.base);
    return {
      symbol: row.altname,
      id: row.id,
      market: 'spot',
      base: usualCode(baseInSymbol),
      baseInSymbol,
      quote: usualCode(shortNames.nameOf(row.quote)),
      settle: null,
      contractSize: 1,
      priceStep: row.tick_size,
      quantityStep: stepOfDecimals(row.lot_decimals),
      listedAt: null,
      isTrading: row.status ? ['online', 'limit_only', 'post_only'].includes(row.status) : undefined,
    };
  });
  return { ...listing, items };
}

/** The markets by both of their names, since a pair is XXBTZUSD in fills and XBTUSD in orders. */
export async function readMarketsByName(session: Session): Promise<Map<string | undefined, Market>> {
  const { items } = await readMarkets(session);
  return new Map(items.flatMap((market) => [market.id, market.symbol].map((name) => [name, market] as const)));
}

/** There is no change over 24 hours, since the only open that Kraken gives is today's. */
export async function readTickers(session: Session): Promise<Listing<Ticker>> {
  const [markets, answer] = await Promise.all([readMarketsByName(session), session.publicSpot.read(tickers)]);
  const rows = listingOf(answer, 'Kraken', 'spot tickers');
  const items = rows.items.map(
    (row): Ticker => ({
      symbol: markets.get(row.id)?.symbol ?? row.id,
      market: 'spot',
      last: row.c,
      bid: row.b,
      ask: row.a,
      high: row.h || null,
      low: row.l || null,
      volume: row.v,
      quoteVolume: multiply(row.v, row.p),
    }),
  );
  return items.length > 0 ? { ...rows, items } : withGap({ ...rows, items }, 'Kraken sent no spot tickers.');
}
