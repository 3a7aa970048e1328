import { expectedFailure } from '@marketglass/core/call-scope';
import { groupBy } from '@marketglass/core/collections';
import { multiply, subtract, sum, sumOrNull } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, mapListing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { listingOf } from '@marketglass/markets/row-listing';
import * as api from '../api.ts';
import { noRowsIfAbsent } from '../failures.ts';
import { readTickers } from '../market/tickers.ts';
import type { Session } from '../session.ts';
import type { TradingBalanceRow } from './replies.ts';

/** A balance with its equity. Where `isValueOnly` is set, it is a wallet's value and not an amount that is held. */
type Holding = Balance & WalletEquity;

const VALUED_IN = 'USDT';
/** OKX values savings at other prices than the last trades, so a remainder under this share of them is not staking. */
const PRICE_TOLERANCE = 0.005;
/** OKX rounds its valuation. */
const MIN_VALUE = 0.01;

function holding(wallet: string, asset: string, total: number): Holding {
  return { wallet, asset, total, quantity: total, available: null, locked: null, unrealizedPnl: null };
}

const valueOnly = (wallet: string, value: number): Holding[] =>
  value > MIN_VALUE ? [{ ...holding(wallet, VALUED_IN, value), isValueOnly: true }] : [];

/** `eq` is after debts, and holds the unrealized profit, the isolated margin and the bots' money. */
function tradingHoldings({ ccy, eq, upl, stgyEq, availBal, frozenBal }: TradingBalanceRow): Holding[] {
  const own = {
    ...holding('trading', ccy, sum([eq, -stgyEq, -(upl ?? 0)])),
    quantity: subtract(eq, stgyEq),
    available: availBal,
    locked: frozenBal && Math.max(0, subtract(frozenBal, stgyEq)),
    unrealizedPnl: upl,
  };
  return [own, holding('bots', ccy, stgyEq)];
}

async function readTrading({ signed }: Session): Promise<Listing<Holding>> {
  const listing = listingOf(await signed.read(api.tradingBalances), 'OKX', 'trading balances');
  return { ...listing, items: listing.items.flatMap(tradingHoldings) };
}

async function readFunding({ signed }: Session): Promise<Listing<Holding>> {
  const listing = listingOf(await signed.read(api.fundingBalances), 'OKX', 'funding balances');
  return mapListing(listing, (row) => ({
    ...holding('funding', row.ccy, row.bal),
    available: row.availBal,
    locked: row.frozenBal,
  }));
}

/** A flexible loan's collateral has left the other wallets, and its debt is in none of them. */
async function readLoans({ signed }: Session): Promise<Listing<Holding>> {
  const listing = listingOf(await signed.read(api.loans), 'OKX', 'loans');
  const amounts = listing.items.flatMap(({ collateralData, loanData }) => [
    ...collateralData,
    ...loanData.map(({ ccy, amt }) => ({ ccy, amt: -amt })),
  ]);
  const byAsset = [...groupBy(amounts, ({ ccy }) => ccy)];
  return { ...listing, items: byAsset.map(([ccy, rows]) => holding('loan', ccy, sum(rows.map(({ amt }) => amt)))) };
}

async function readSavings({ signed }: Session): Promise<Listing<Holding>> {
  const listing = listingOf(await signed.read(api.savings), 'OKX', 'savings');
  return mapListing(listing, ({ ccy, amt }) => holding('earn', ccy, amt));
}

/** What the value of Earn holds beyond the savings. */
async function stakedValue(session: Session, earnValue: number, savings: Holding[]): Promise<number> {
  const coins = savings.filter(({ asset, total }) => asset !== VALUED_IN && total !== 0);
  const tickers = coins.length > 0 ? (await readTickers(session.public, { instType: 'SPOT' })).items : [];
  const lastOf = (pair: string) => tickers.find(({ symbol }) => symbol === pair)?.last;
  const coinValue = sumOrNull(
    coins.map(({ asset, total }) => {
      const price = lastOf(`${asset}-${VALUED_IN}`);
      return price ? multiply(total, price) : null;
    }),
  );
  if (coinValue === null) {
    throw new CodedError(
      'not_found',
      `A coin in savings has no ${VALUED_IN} price, so they cannot be told from the rest.`,
    );
  }
  const cash = sum(savings.filter(({ asset }) => asset === VALUED_IN).map(({ total }) => total));
  const rest = sum([earnValue, -cash, -coinValue]);
  return rest > coinValue * PRICE_TOLERANCE ? rest : 0;
}

/** Staking and fixed terms are seen only in the value of Earn, which holds the flexible savings too. */
async function readUnlisted(session: Session, savings: Promise<Listing<Holding>>): Promise<Listing<Holding>> {
  const { data, asOf } = await session.signed.read(api.valuation, { ccy: VALUED_IN });
  const { earn = 0, classic = 0 } = data[0]?.details ?? {};
  // Savings that could not be read stay in the remainder, so their value is still counted, and only once.
  const saved = await savings.catch(expectedFailure);
  const staked = earn > 0 ? await stakedValue(session, earn, 'items' in saved ? saved.items : []) : 0;
  return wholeListing([...valueOnly('earn_other', staked), ...valueOnly('classic', classic)], asOf);
}

function readEarn(session: Session): Promise<Listing<Holding>> {
  const savings = readSavings(session).catch(noRowsIfAbsent);
  return gather([
    { name: 'Flexible savings', load: () => savings },
    { name: 'Staked and fixed-term assets', load: () => readUnlisted(session, savings) },
  ]);
}

const SOURCES = [
  { wallets: ['trading', 'bots'], name: 'Trading balances', read: readTrading },
  { wallets: ['funding'], name: 'Funding balances', read: readFunding },
  { wallets: ['earn'], name: 'Earn balances', read: readEarn },
  { wallets: ['loan'], name: 'Flexible loans', read: (session: Session) => readLoans(session).catch(noRowsIfAbsent) },
];

async function readHoldings(session: Session, sources = SOURCES): Promise<Listing<Holding>> {
  const listing = await gather(sources.map(({ name, read }) => ({ name, load: () => read(session) })));
  return { ...listing, items: listing.items.filter(({ total, quantity }) => total !== 0 || quantity !== 0) };
}

export async function readEquity(session: Session): Promise<Listing<WalletEquity>> {
  return mapListing(await readHoldings(session), ({ wallet, asset, quantity, isValueOnly }) => ({
    wallet,
    asset,
    quantity,
    ...(isValueOnly && { isValueOnly }),
  }));
}

export async function readBalances(session: Session, given: string | undefined): Promise<Listing<Balance>> {
  const wallet = given?.toLowerCase();
  const sources = SOURCES.filter(({ wallets }) => !wallet || wallets.includes(wallet));
  if (wallet && sources.length === 0) {
    const valid = SOURCES.flatMap(({ wallets }) => wallets);
    throw invalidInput(`OKX has no wallet ${quote(wallet, 40)}. ${suggest(wallet, valid)}`);
  }
  const listing = await readHoldings(session, sources);
  const items = listing.items.filter((row) => !row.isValueOnly && (!wallet || row.wallet === wallet));
  return listing.items
    .filter(({ isValueOnly }) => isValueOnly)
    .map((row) => `The wallet ${row.wallet} is worth ${row.total} ${row.asset}, but its coins are not listed.`)
    .reduce<Listing<Balance>>(withGap, { ...listing, items });
}
