import { expectedFailure } from '@marketglass/core/call-scope';
import { groupBy } from '@marketglass/core/collections';
import { subtract, sum } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, mapListing, type Part, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { listingOf } from '@marketglass/markets/row-listing';
import { endpoints } from '../api.ts';
import type { AccountMode, OverviewWallet } from '../replies/wallets.ts';
import type { Session } from '../session.ts';
import { readAccount, readOverview, SELF_TRADING_WALLETS } from './coverage.ts';

/** `equity` is null where Bybit left it blank. */
type Holding = Balance & { equity: number | null; isValueOnly?: boolean };

const TRADING_WALLETS: Record<AccountMode, string[]> = {
  unified: ['UNIFIED'],
  older_unified: ['UNIFIED', 'CONTRACT'],
  classic: ['SPOT', 'CONTRACT'],
};
const EARN_CATEGORIES = ['FlexibleSaving', 'OnChain'];
const USUAL_WALLETS = ['unified', 'funding', 'earn'];

/** The overview's names for the wallets that have routes of their own. */
const READ_DIRECTLY = /^(Unified|Funding|Contract|Derivatives|Inverse|Spot)(Derivatives|Trading)?(Account)?$/i;

/** The coins shown for these are not what they hold: they hide positions or, in staked SOL, a loan. */
const VALUE_ONLY_WALLETS = [...SELF_TRADING_WALLETS, 'MarginStakedSOL'];

function plainHolding(wallet: string, asset: string, total: number): Holding {
  return { wallet, asset, total, equity: total, available: null, locked: null, unrealizedPnl: null };
}

async function readTradingWallet(session: Session, accountType: string): Promise<Listing<Holding>> {
  const wallet = accountType.toLowerCase();
  const { data, asOf } = await session.read(endpoints.wallet, { accountType });
  const coins = data.list.find((listed) => listed.accountType === accountType)?.coin;
  if (!coins) throw new CodedError('bad_reply', `Bybit's reply does not hold the ${wallet} wallet. Try again.`);
  return mapListing(listingOf({ data: coins, asOf }, 'Bybit', `${wallet} balances`), (row) => {
    const held = [row.locked, row.totalOrderIM, row.totalPositionIM].filter((amount) => amount !== null);
    return {
      wallet,
      asset: row.coin,
      total: row.walletBalance,
      equity: accountType === 'SPOT' ? row.walletBalance : row.equity,
      available: row.free ?? row.availableToWithdraw,
      locked: held.length > 0 ? sum(held) : null,
      unrealizedPnl: row.unrealisedPnl,
      ...(row.borrowAmount ? { extra: { borrowed: row.borrowAmount } } : {}),
    };
  });
}

async function readTradingWallets(session: Session): Promise<Listing<Holding>> {
  const account = await readAccount(session).catch(expectedFailure);
  const listing = await gather(
    TRADING_WALLETS[account instanceof CodedError ? 'unified' : account.mode].map((accountType) => ({
      name: `Bybit's ${accountType.toLowerCase()} balances`,
      load: () => readTradingWallet(session, accountType),
    })),
  );
  if (!(account instanceof CodedError)) return listing;
  return withGap(listing, `An older account's contract wallet may be missing (${account.code}): ${account.message}`);
}

async function readFundingWallet(session: Session): Promise<Listing<Holding>> {
  const answer = await session.read(endpoints.fundingWallet, { accountType: 'FUND' });
  return mapListing(listingOf(answer, 'Bybit', 'funding balances'), ({ coin, walletBalance, transferBalance }) => ({
    ...plainHolding('funding', coin, walletBalance),
    available: transferBalance,
    locked: transferBalance === null ? null : subtract(walletBalance, transferBalance),
  }));
}

function totalByCoin(wallet: string, amounts: { coin: string; equity: number }[]): Holding[] {
  return [...groupBy(amounts, ({ coin }) => coin)].map(([coin, rows]) =>
    plainHolding(wallet, coin, sum(rows.map(({ equity }) => equity))),
  );
}

async function readEarn(session: Session): Promise<Listing<Holding>> {
  const listing = await gather(
    EARN_CATEGORIES.map((category) => ({
      name: `Bybit's ${category} Earn balances`,
      load: () => session.list(endpoints.earn, 'Earn positions', { category }),
    })),
  );
  return {
    ...listing,
    items: totalByCoin(
      'earn',
      listing.items.map(({ coin, amount }) => ({ coin, equity: amount })),
    ),
  };
}

function holdingsIn({ accountType, coins, totalEquity, valuationCurrency }: OverviewWallet): Holding[] {
  const wallet = accountType.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  if (coins && !VALUE_ONLY_WALLETS.includes(accountType)) return totalByCoin(wallet, coins);
  return [{ ...plainHolding(wallet, valuationCurrency, totalEquity), isValueOnly: true, extra: { value_only: true } }];
}

async function readOtherWallets(session: Session): Promise<Listing<Holding>> {
  const overview = await readOverview(session);
  const others = overview.items.filter(({ accountType }) => !READ_DIRECTLY.test(accountType));
  const listing = { ...overview, items: others.flatMap(holdingsIn) };
  // Other wallets may never list their coins, but Earn does.
  if (!listing.items.some(({ wallet, isValueOnly, total }) => wallet === 'earn' && isValueOnly && total))
    return listing;
  return withGap(listing, "Some balances of Bybit's Earn may be missing, since it gave only their value.");
}

/** Which to give of Earn where the overview has only its value: that, or the coins that the Earn route lists. */
type Wanted = 'value' | 'coins';

/** The overview's Earn holds what the Earn route lists, and fixed terms too. So of a coin's two figures the larger is whole. */
function withEarnOnce(holdings: Holding[], wanted: Wanted): Holding[] {
  const earn = holdings.filter(({ wallet }) => wallet === 'earn');
  const coins = earn.filter(({ isValueOnly }) => !isValueOnly);
  const value = (wanted === 'value' || coins.length === 0) && earn.find(({ isValueOnly }) => isValueOnly);
  const largest = [...groupBy(coins, ({ asset }) => asset).values()].map((rows) =>
    rows.reduce((a, b) => (b.total > a.total ? b : a)),
  );
  return [...holdings.filter(({ wallet }) => wallet !== 'earn'), ...(value ? [value] : largest)];
}

async function readHoldings(session: Session, wanted: Wanted): Promise<Listing<Holding>> {
  const parts: Part<Holding>[] = [
    { name: "Bybit's unified balances", load: () => readTradingWallets(session) },
    { name: "Bybit's funding balances", load: () => readFundingWallet(session) },
    { name: "Bybit's Earn balances", load: () => readEarn(session) },
    { name: "Bybit's other wallets (fixed Earn, bots, copy trading, loans)", load: () => readOtherWallets(session) },
  ];
  const listing = await gather(parts);
  return {
    ...listing,
    items: withEarnOnce(
      listing.items.filter(({ total, equity }) => total !== 0 || equity),
      wanted,
    ),
  };
}

export async function listBalances(session: Session, wanted?: string): Promise<Listing<Balance>> {
  const listing = mapListing(
    await readHoldings(session, 'coins'),
    ({ equity, isValueOnly, ...balance }): Balance => balance,
  );
  if (!wanted) return listing;
  const name = wanted.toLowerCase();
  const known = new Set([...USUAL_WALLETS, ...listing.items.map(({ wallet }) => wallet)]);
  if (listing.complete && !known.has(name)) {
    throw invalidInput(`This Bybit account has no wallet ${quote(wanted, 40)}. Use one of ${[...known].join(', ')}.`);
  }
  return { ...listing, items: listing.items.filter(({ wallet }) => wallet === name) };
}

export async function listEquity(session: Session): Promise<Listing<WalletEquity>> {
  const holdings = await readHoldings(session, 'value');
  const items = holdings.items.flatMap(({ wallet, asset, equity, isValueOnly }) =>
    equity ? [{ wallet, asset, quantity: equity, ...(isValueOnly && { isValueOnly }) }] : [],
  );
  const blank = holdings.items.filter(({ equity }) => equity === null).map(({ asset }) => asset);
  const listing = { ...holdings, items };
  return blank.length > 0 ? withGap(listing, `Bybit gave no equity for ${blank.join(', ')}.`) : listing;
}
