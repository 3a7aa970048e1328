import { multiply } from '@marketglass/core/decimal';
import { DAY, HOUR } from '@marketglass/core/time';
import { numberIn, type SimulatedRoutes, simulatedFundingRate } from '@marketglass/markets/simulation/series';
import { eventTimes, newestFirst } from './history.ts';
import { marketNamed } from './markets.ts';
import { FUTURES, v1Refusal, v1Reply, WALLET } from './wire.ts';

interface Entry {
  timestamp: number;
  wallet: string;
  amount: number;
  description: string;
}

function fundingPaid(query: URLSearchParams): Entry[] {
  const { asset, symbol } = marketNamed('BTC-PERP');
  return eventTimes(query, 8 * HOUR, 0).map((timestamp) => ({
    timestamp,
    wallet: 'CROSS@',
    amount: multiply(-21_000, simulatedFundingRate(asset, timestamp)) || 0,
    description: `Funding fee ${symbol}`,
  }));
}

function deposits(query: URLSearchParams): Entry[] {
  return eventTimes(query, 5 * DAY, 9 * HOUR).map((timestamp) => ({
    timestamp,
    wallet: 'SPOT@',
    amount: 500,
    description: '',
  }));
}

function legacyRows(entries: Entry[], codes: { type: string | number; status: string | number }) {
  const shared = { currency: 'USDT', fees: 0, username: 'demo', txid: '', currencyNetwork: '', ...codes };
  return entries.map((entry) => ({ ...shared, ...entry, orderId: entry.timestamp / 100 }));
}

function walletPage(entries: Entry[], type: string, query: URLSearchParams): Response {
  const size = numberIn(query, 'pageSize', 10);
  const first = (numberIn(query, 'currentPage', 1) - 1) * size;
  const rows = entries.toReversed().slice(first, first + size);
  return v1Reply(
    rows.map(({ timestamp, wallet, amount, description }) => ({
      transactionTime: timestamp,
      transactionRef: String(timestamp / 100),
      type,
      status: 'COMPLETED',
      walletName: wallet,
      asset: 'USDT',
      amount: String(amount),
      netAmount: String(amount),
      fees: '0',
      description: description || null,
      cryptoNetwork: '',
      toAddress: '',
      confirmTimes: '',
      txId: '',
    })),
  );
}

/** The account has not moved to the unified futures wallet. */
function walletHistory(query: URLSearchParams): Response {
  const walletType = query.get('walletType') ?? 'SPOT';
  const asset = query.get('asset');
  if (walletType === 'CROSS') return walletPage(fundingPaid(query), 'FUNDING', query);
  if (walletType === 'SPOT' && asset) return walletPage(asset === 'USDT' ? deposits(query) : [], 'DEPOSIT', query);
  return walletType === 'ISOLATED' && query.has('walletName') ? v1Reply([]) : v1Refusal('Invalid parameter');
}

/** One ledger, as each of BTSE's three routes gives it. */
export const ledgerRoutes: SimulatedRoutes = {
  [`${WALLET}/walletHistory`]: walletHistory,
  '/spot/api/v3.2/user/wallet_history': (query) =>
    newestFirst(legacyRows(deposits(query), { type: 'Deposit', status: 'COMPLETED' }), query),
  [`${FUTURES}/user/wallet_history`]: (query) =>
    newestFirst(legacyRows(fundingPaid(query), { type: 110, status: 10 }), query),
};
