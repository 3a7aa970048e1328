import { expectedFailure } from '@marketglass/core/call-scope';
import { groupBy } from '@marketglass/core/collections';
import { subtract, sum } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Endpoint } from '@marketglass/gate/api';
import type { Rows } from '@marketglass/gate/rows';
import { type Listing, mapListing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { nameSome } from '@marketglass/markets/portfolio/wording';
import { inverse, linear, options, portfolio, spot, wallet } from '../endpoints.ts';
import type { Holding, Products } from '../replies/wallets.ts';
import type { Session } from '../session.ts';
import { readPages, SHORT_PAGE_ROWS } from './paging.ts';
import {
  type AccountPart,
  gatherParts,
  hasFutures,
  hasMargin,
  hasOptions,
  isOnPortfolioMargin,
  readProducts,
} from './parts.ts';

interface Wallet {
  name: string;
  /** Matches its name in Binance's overview of wallets. */
  inOverview: RegExp;
  isOn?(products: Products): boolean;
  /** A holding that names a wallet is in that part of this one. */
  read(session: Session): Promise<Listing<Holding & { wallet?: string }>>;
}

/** Two valuations of Earn, made a moment apart, may differ by this share of it. */
const VALUATION_TOLERANCE = 0.005;

async function readEarn(session: Session, endpoint: typeof wallet.flexibleEarn) {
  const readPage = (current: number) => session.read(endpoint, { current, size: SHORT_PAGE_ROWS });
  const listing = await readPages([readPage], {
    name: 'Earn positions',
    pageSize: SHORT_PAGE_ROWS,
    keyOf: ({ id }) => id,
  });
  const items = [...groupBy(listing.items, ({ asset }) => asset)].map(([asset, rows]) => {
    const total = sum(rows.map(({ amount }) => amount));
    return { asset, total, available: null, locked: null, unrealizedPnl: null, equity: total };
  });
  const holdings = { ...listing, items, isEveryRowRead: listing.complete };
  if (!listing.items.some(({ pledged }) => pledged)) return holdings;
  const warning = "Coins in Binance's Earn are pledged for a loan, whose debt is not read or taken off.";
  return { ...holdings, ...withGap(holdings, warning) };
}

/** Spot shows each flexible Earn position again, as LDBTC or LDSHIB2. LDO is a coin of its own. */
async function readSpot(session: Session): Promise<Listing<Holding>> {
  const listing = await session.list(spot.wallet, 'spot balances', { omitZeroBalances: true });
  const mayMirror = ({ asset, total }: Holding) => asset.startsWith('LD') && asset !== 'LDO' && total !== 0;
  if (!listing.items.some(mayMirror)) return listing;
  const earn = await readEarn(session, wallet.flexibleEarn).catch(expectedFailure);
  if (earn instanceof CodedError || !earn.isEveryRowRead) {
    const doubtful = nameSome(listing.items.filter(mayMirror).map(({ asset }) => asset));
    const others = { ...listing, items: listing.items.filter((holding) => !mayMirror(holding)) };
    return withGap(others, `Binance's spot balances of ${doubtful} are left out, since they may repeat Earn.`);
  }
  const mirrors = new Set(earn.items.flatMap(({ asset }) => [`LD${asset}`, `LD${asset}2`]));
  return { ...listing, items: listing.items.filter((holding) => !(mayMirror(holding) && mirrors.has(holding.asset))) };
}

async function readIsolated(session: Session) {
  const pairs = await session.list(wallet.isolatedMargin, 'isolated margin pairs');
  const items = pairs.items.flatMap(({ symbol, baseAsset, quoteAsset }) =>
    [baseAsset, quoteAsset].map((holding) => ({ ...holding, wallet: `isolated_margin:${symbol}` })),
  );
  return { ...pairs, items };
}

const from = (endpoint: Endpoint<Rows<Holding>>) => (session: Session) => session.list(endpoint, 'balances');

/** Portfolio margin holds the money of cross margin and of both futures wallets, so they are not read beside it. */
const unlessPooled = (isOn: (products: Products) => boolean) => (products: Products) =>
  isOn(products) && !isOnPortfolioMargin(products);

const WALLETS: Wallet[] = [
  { name: 'spot', inOverview: /^spot$/i, read: readSpot },
  { name: 'funding', inOverview: /^funding$/i, read: from(wallet.funding) },
  { name: 'earn_flexible', inOverview: /^earn$/i, read: (session) => readEarn(session, wallet.flexibleEarn) },
  { name: 'earn_locked', inOverview: /^earn$/i, read: (session) => readEarn(session, wallet.lockedEarn) },
  { name: 'cross_margin', inOverview: /^cross margin/i, isOn: unlessPooled(hasMargin), read: from(wallet.crossMargin) },
  { name: 'isolated_margin', inOverview: /^isolated margin/i, isOn: hasMargin, read: readIsolated },
  { name: 'usd_m_futures', inOverview: /^USD.?-M/i, isOn: unlessPooled(hasFutures), read: from(linear.wallet) },
  { name: 'coin_m_futures', inOverview: /^COIN-M/i, isOn: unlessPooled(hasFutures), read: from(inverse.wallet) },
  { name: 'options', inOverview: /^options/i, isOn: hasOptions, read: from(options.wallet) },
  {
    name: 'portfolio_margin',
    inOverview: /^(portfolio margin|cross margin|USD.?-M|COIN-M)/i,
    isOn: isOnPortfolioMargin,
    read: from(portfolio.wallet),
  },
];

function valueOnly(name: string, btc: number): WalletEquity {
  return { wallet: name.toLowerCase().replace(/[^a-z\d]+/g, '_'), asset: 'BTC', quantity: btc, isValueOnly: true };
}

/** The wallets that hold money and that only the overview shows, such as trading bots and copy trading. */
async function readClosedWallets(session: Session): Promise<Listing<WalletEquity>> {
  const [{ data, asOf }, products] = await Promise.all([session.read(wallet.overview), readProducts(session)]);
  const read = WALLETS.filter(({ isOn }) => isOn?.(products) ?? true);
  const closed = data.filter(
    ({ walletName, balance }) => balance !== 0 && !read.some(({ inOverview }) => inOverview.test(walletName)),
  );
  const items = closed.map(({ walletName, balance }) => valueOnly(walletName, balance));
  return wholeListing(items, asOf);
}

/** What Earn holds beyond Simple Earn, such as Dual Investment. */
async function readOtherEarn(session: Session): Promise<Listing<WalletEquity>> {
  const { data, asOf } = await session.read(wallet.overview);
  const whole = data.find(({ walletName }) => /^earn$/i.test(walletName))?.balance;
  if (!whole) return wholeListing([], asOf);
  const rest = subtract(whole, (await session.read(wallet.earnValue)).data);
  return wholeListing(rest > whole * VALUATION_TOLERANCE ? [valueOnly('earn_other', rest)] : [], asOf);
}

const CLOSED_WALLETS = { name: 'wallets of bots and copy trading', read: readClosedWallets };
const VALUE_ONLY_WALLETS = [CLOSED_WALLETS, { name: 'other Earn products', read: readOtherEarn }];

/** A part with no rows. It makes a listing incomplete if a wallet that cannot be looked into holds money. */
export function unseenPart<Item>(session: Session, rows: string, { name, read } = CLOSED_WALLETS): AccountPart<Item> {
  async function load(): Promise<Listing<Item>> {
    const { items, asOf } = await read(session);
    const empty = wholeListing<Item>([], asOf);
    if (items.length === 0) return empty;
    const values = items.map((row) => `${row.wallet} (worth ${row.quantity} BTC)`);
    return withGap(empty, `Binance does not give the ${rows} of ${values.join(', ')}.`);
  }
  return { name, load };
}

function partsOf<Item>(session: Session, wallets: Wallet[], convert: (row: Holding & { wallet: string }) => Item) {
  return wallets.map(({ name, isOn, read }): AccountPart<Item> => {
    async function load() {
      const listing = await read(session);
      const items = listing.items.filter(({ total, equity, extra }) => total !== 0 || equity !== 0 || extra?.owed);
      return mapListing({ ...listing, items }, (holding) => convert({ wallet: name, ...holding }));
    }
    return { name: `${name} balances`, isOn, load };
  });
}

export async function listBalances(session: Session, only?: string): Promise<Listing<Balance>> {
  const [name, pair] = only?.trim().toLowerCase().split(':') ?? [];
  const wallets = WALLETS.filter((known) => !name || known.name === name);
  if (wallets.length === 0) {
    const names = WALLETS.map((known) => known.name).join(', ');
    throw invalidInput(`Binance has no wallet ${quote(only, 40)}. Use one of ${names}.`);
  }
  const unseen = name ? [] : VALUE_ONLY_WALLETS.map((each) => unseenPart<Balance>(session, 'balances', each));
  const parts = partsOf<Balance>(session, wallets, ({ equity: _, ...balance }) => balance);
  const listing = await gatherParts(session, [...parts, ...unseen]);
  if (!pair) return listing;
  return { ...listing, items: listing.items.filter((row) => row.wallet.toLowerCase() === `${name}:${pair}`) };
}

export function listEquity(session: Session): Promise<Listing<WalletEquity>> {
  return gatherParts<WalletEquity>(session, [
    ...partsOf(session, WALLETS, (row) => ({ wallet: row.wallet, asset: row.asset, quantity: row.equity })),
    ...VALUE_ONLY_WALLETS.map(({ name, read }) => ({ name, load: () => read(session) })),
  ]);
}
