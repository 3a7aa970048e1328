import { expectedFailure } from '@marketglass/core/call-scope';
import { sum } from '@marketglass/core/decimal';
import type { FundingRates, PortfolioAccount } from '@marketglass/markets/capabilities';
import { type Listing, mapListing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import type { AccountInfo } from '@marketglass/markets/venue';
import * as api from './api.ts';
import { readBalances } from './balances.ts';
import { candlesOf } from './candles.ts';
import { readFills } from './fills.ts';
import { readPositions } from './futures.ts';
import { readLedger } from './ledger.ts';
import { listMarkets } from './markets.ts';
import { readOrders } from './orders.ts';
import type { Session } from './session.ts';
import { listFundingRates, listTickers } from './tickers.ts';

export type CoinbaseAccount = PortfolioAccount & FundingRates;

const SCOPE = "A Coinbase key sees only its own portfolio, and Coinbase's international perpetuals are not read.";

/** Names what a key cannot see. That leaves a gap only if the key's own portfolio is for international perpetuals. */
async function withScope<Result extends Listing<unknown>>(session: Session, load: () => Promise<Result>) {
  const [key, listing] = await Promise.all([session.signed.read(api.keyInfo).catch(expectedFailure), load()]);
  const isInternational = 'data' in key && key.data.portfolio_type === 'INTX';
  return { ...listing, complete: listing.complete && !isInternational, warnings: [...listing.warnings, SCOPE] };
}

function toEquity({ wallet, asset, total, unrealizedPnl }: Balance): WalletEquity {
  return { wallet, asset, quantity: sum([total, unrealizedPnl ?? 0]) };
}

export function openAccount(session: Session): CoinbaseAccount & Pick<AccountInfo, 'requireKey' | 'warnings'> {
  return {
    requireKey: () => session.signed,
    get warnings() {
      return session.clockWarnings;
    },
    markets: (kind) => listMarkets(session, kind),
    tickers: (filter) => listTickers(session, filter),
    fundingRates: (symbols) => listFundingRates(session, symbols),
    candles: candlesOf(session),
    equity: () => withScope(session, async () => mapListing(await readBalances(session), toEquity)),
    async balances({ wallet }) {
      const all = await withScope(session, () => readBalances(session));
      return wallet ? { ...all, items: all.items.filter((row) => row.wallet === wallet) } : all;
    },
    positions: (filter) => withScope(session, () => readPositions(session, filter)),
    openOrders: (filter) => withScope(session, () => readOrders(session, filter)),
    fills: (filter) => withScope(session, () => readFills(session, filter)),
    ledger: (span) => withScope(session, () => readLedger(session, span)),
    async keyPermissions() {
      const { data } = await session.signed.read(api.keyInfo);
      return { canTrade: data.can_trade, canWithdraw: data.can_transfer };
    },
  };
}
