import { DAY } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { type Listing, withGap } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import { isWithin, type TimeRange } from '@marketglass/markets/paging/by-time';
import { listingOf } from '@marketglass/markets/row-listing';
import type { z } from 'zod';
import { spot } from '../endpoints.ts';
import { dependingOn } from '../listings.ts';
import { readMarkets } from '../market/markets.ts';
import type { spotFillsReply } from '../replies/trading.ts';
import type { Holding } from '../replies/wallets.ts';
import type { Session } from '../session.ts';
import { PAGE_ROWS, readWindows } from './paging.ts';
import { gatherParts } from './parts.ts';

export type SpotFill = z.output<typeof spotFillsReply>['rows'][number];

/** Each market costs a request, and 40 of them take a sixth of our share of a minute's weight. */
const MAX_MARKETS = 40;
const MAX_NAMES_SHOWN = 6;
const USUAL_QUOTES = ['USDT', 'USDC'];

interface WalletRoute {
  endpoint: Endpoint<Rows<Holding>>;
  params?: Params;
}

export const SPOT_WALLET: WalletRoute = { endpoint: spot.wallet, params: { omitZeroBalances: true } };

/**
 * One market's fills. A request by time covers only a day, while one by id reaches the account's first 1,000 fills
 * there, which for most markets is all of them.
 */
export async function readSpotFills(
  session: Session,
  endpoint: Endpoint<Rows<SpotFill>>,
  params: Params,
  range: TimeRange,
): Promise<Listing<SpotFill>> {
  const name = `${params.symbol} fills`;
  const answer = await session.read(endpoint, { ...params, fromId: 0, limit: PAGE_ROWS });
  const first = listingOf(answer, 'Binance', name);
  const firstUntil = (end: number) => first.items.filter(({ time }) => isWithin(time, range) && time < end);
  if (countSent(answer.data) < PAGE_ROWS) return { ...first, items: firstUntil(Infinity) };
  // The page may have ended among fills of one millisecond, so that millisecond is read again.
  const start = Math.max(range.start, ...first.items.map(({ time }) => time));
  const rest = await readWindows(
    session,
    endpoint,
    params,
    { start, end: range.end },
    {
      name,
      windowMs: DAY,
      timeOf: ({ time }) => time,
      keyOf: ({ id }) => id,
    },
  );
  return dependingOn({ ...rest, items: [...firstUntil(start), ...rest.items] }, first);
}

/** No route says where an account has traded, so this reads the markets of the coins in a wallet. It is never whole. */
export async function readLikelyMarkets<Item>(
  session: Session,
  name: string,
  walletRoute: WalletRoute,
  load: (listed: Market) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const [holdings, markets] = await Promise.all([
    session.list(walletRoute.endpoint, 'balances', walletRoute.params),
    readMarkets(session, 'spot'),
  ]);
  const assets = holdings.items.filter(({ total }) => total !== 0).map(({ asset }) => asset);
  const held = new Set(assets.flatMap((asset) => [asset, asset.replace(/^LD(?=..)/, '')]));
  const likely = markets.items.filter(({ base, isTrading }) => held.has(base) && isTrading !== false);
  const quotes = new Set([...USUAL_QUOTES, ...held]);
  const chosen = [...quotes]
    .flatMap((quote) => likely.filter((listed) => listed.quote === quote))
    .slice(0, MAX_MARKETS);
  const symbols = chosen.map(({ symbol }) => symbol);
  const read = symbols.length > MAX_NAMES_SHOWN ? `${symbols.length} markets` : symbols.join(', ') || 'none';
  const warning = `Binance gives ${name} only by symbol. Those outside the held coins' markets (${read}) are missing.`;
  const parts = chosen.map((listed) => ({ name: `${name} on ${listed.symbol}`, load: () => load(listed) }));
  return withGap(dependingOn(await gatherParts(session, parts), holdings), warning);
}
