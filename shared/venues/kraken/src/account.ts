import { sum } from '@marketglass/core/decimal';
import type { FundingRates, PortfolioAccount } from '@marketglass/markets/capabilities';
import { gather, type Listing, mapListing, wholeListing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import type { MarketKind } from '@marketglass/markets/model/market';
import { resolveSpan } from '@marketglass/markets/paging/by-time';
import { candlesOf } from './candles.ts';
import * as futures from './futures/account.ts';
import { InactiveAccount } from './futures/api.ts';
import * as futuresHistory from './futures/history.ts';
import { listFundingRates, listMarkets, listTickers, PRODUCT_NAMES, readFiltered } from './markets.ts';
import { KINDS, type Session } from './session.ts';
import * as spot from './spot/account.ts';
import * as spotHistory from './spot/history.ts';

export type KrakenAccount = PortfolioAccount & FundingRates;

const STATE = { spot, futures };
const HISTORY = { spot: spotHistory, futures: futuresHistory };
const DEFAULT_DAYS = 7;

function noRowsIfInactive(error: unknown): Listing<never> {
  if (!(error instanceof InactiveAccount)) throw error;
  return { ...wholeListing([], Date.now()), warnings: [error.message] };
}

interface Reading {
  rows: string;
  kinds?: readonly MarketKind[];
  names?: Record<MarketKind, string>;
}

/** One reply holds the rows of spot and of Earn, so both are lost together. */
const WALLET_NAMES = { ...PRODUCT_NAMES, spot: 'Spot and Earn' };

/** Reads each product that has a key, side by side, and names any that has none. */
async function readProducts<Item>(
  session: Session,
  { rows, kinds = KINDS, names = PRODUCT_NAMES }: Reading,
  load: (kind: MarketKind) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const keyed = session.keyedKinds(kinds);
  const listing = await gather(
    keyed.map((kind) => ({ name: `${names[kind]} ${rows}`, load: () => load(kind).catch(noRowsIfInactive) })),
  );
  const unread = kinds
    .filter((kind) => !keyed.includes(kind))
    .map(
      (kind) => `Kraken ${PRODUCT_NAMES[kind]} was not read. Set ${session.variablesOf(kind).join(' and ')} to add it.`,
    );
  return { ...listing, warnings: [...listing.warnings, ...unread] };
}

function toEquity({ wallet, asset, total, unrealizedPnl }: Balance): WalletEquity {
  return { wallet, asset, quantity: sum([total, unrealizedPnl ?? 0]) };
}

function readEquity(session: Session, kind: MarketKind): Promise<Listing<WalletEquity>> {
  const readWallets = async () => mapListing(await STATE[kind].readBalances(session), toEquity);
  if (kind === 'futures') return readWallets();
  return gather([
    { name: 'Spot and Earn balances', load: readWallets },
    { name: 'Margin positions', load: () => spot.readMarginEquity(session) },
  ]);
}

/** True if either key has the permission, and null if that is not known. */
function eitherCan(answers: (boolean | null)[]): boolean | null {
  return answers.includes(true) || (answers.includes(null) ? null : false);
}

export function openAccount(session: Session): KrakenAccount & { requireKey(): unknown } {
  return {
    requireKey: () => session.keyedKinds(),
    markets: (kind) => listMarkets(session, kind ? [kind] : KINDS),
    tickers: (filter) => listTickers(session, filter),
    fundingRates: (symbols) => listFundingRates(session, symbols),
    candles: candlesOf(session),
    equity: () => readProducts(session, { rows: 'wallets' }, (kind) => readEquity(session, kind)),
    async balances({ wallet }) {
      const kinds: readonly MarketKind[] = wallet ? [wallet.startsWith('futures') ? 'futures' : 'spot'] : KINDS;
      const reading = { rows: 'balances', kinds, names: WALLET_NAMES };
      const all = await readProducts(session, reading, (kind) => STATE[kind].readBalances(session));
      return wallet ? { ...all, items: all.items.filter((row) => row.wallet.startsWith(wallet)) } : all;
    },
    positions: (filter) =>
      readFiltered(session, filter, (kinds) =>
        readProducts(session, { rows: 'positions', kinds }, (kind) => STATE[kind].readPositions(session)),
      ),
    openOrders: (filter) =>
      readFiltered(session, filter, (kinds) =>
        readProducts(session, { rows: 'orders', kinds }, (kind) => STATE[kind].readOrders(session)),
      ),
    async fills(filter) {
      const { start, end, now } = resolveSpan(filter, Date.now(), DEFAULT_DAYS);
      const span = { start, end: Math.min(end, now) };
      const listing = await readFiltered(session, filter, (kinds) =>
        readProducts(session, { rows: 'fills', kinds }, (kind) => HISTORY[kind].readFills(session, span)),
      );
      return { ...listing, ...span };
    },
    async ledger({ start, end }) {
      const span = { start, end: Math.min(end, Date.now()) };
      const cuts: number[] = [];
      const listing = await readProducts(session, { rows: 'ledger entries', names: WALLET_NAMES }, async (kind) => {
        const entries = await HISTORY[kind].readLedger(session, span);
        if (entries.wholeFrom !== undefined) cuts.push(entries.wholeFrom);
        return entries;
      });
      return cuts.length > 0 ? { ...listing, wholeFrom: Math.max(...cuts) } : listing;
    },
    async keyPermissions() {
      const keys = await Promise.all(session.keyedKinds().map((kind) => STATE[kind].readPermissions(session)));
      return {
        canTrade: eitherCan(keys.map(({ canTrade }) => canTrade)),
        canWithdraw: eitherCan(keys.map(({ canWithdraw }) => canWithdraw)),
      };
    },
  };
}
