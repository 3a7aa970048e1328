import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import { isWithin } from '@marketglass/markets/paging/by-time';
import { withUnknownEntries } from '@marketglass/markets/unknown-entries';
import * as api from './api.ts';
import { isStaked, readWallets } from './balances.ts';
import { feeCurrencyOf, readFillRows, type Span } from './fills.ts';
import { readPositionRows } from './futures.ts';
import { readFuturesProfit } from './futures-profit.ts';
import { kindOf } from './markets.ts';
import { type PagedRows, readPages } from './paging.ts';
import type { TransactionRow, WalletRow } from './replies.ts';
import type { Session } from './session.ts';

/** Trades made outside Advanced Trade. They have no fill. */
const SIMPLE_TRADE = /^(buy|sell|trade)$/;
const EXTERNAL = /^(send|receive|fiat_deposit|fiat_withdrawal)$/;
/** It sweeps cash between the spot and futures wallets. That includes margin, so it is not the futures' profit. */
const SETTLEMENT = 'derivatives_settlement';

const TYPES: [pattern: RegExp, type: LedgerType][] = [
  [/^(transfer|vault_withdrawal|(un)?staking_transfer|derivatives_settlement)$|^(pro|exchange|intx)_/, 'transfer'],
  [/^(advanced_trade_fill|buy|sell|trade|(un)?wrap_asset|retail_simple_dust)$|^fcm_futures_usdc_sell/, 'trade'],
  [
    /^(staking_reward|inflation_reward|interest|earn_payout|incentives_rewards_payout|subscription(_rebate)?|(incentives_shared_)?clawback)$/,
    'other',
  ],
];

const NO_SIMPLE_FEES =
  'The fees of buys, sells and conversions outside Advanced Trade are missing: they are inside the amounts.';

const UNLISTED_WALLETS = 'The transactions of the wallets that could not be listed are missing.';

function typeOf({ type, amount }: TransactionRow): LedgerType | undefined {
  if (EXTERNAL.test(type)) return amount.amount > 0 ? 'deposit' : 'withdrawal';
  return TYPES.find(([pattern]) => pattern.test(type))?.[1];
}

/** The route has no time filter, so it is read back from the present until a page ends before the span. */
async function readWallet(session: Session, wallet: WalletRow, span: Span): Promise<PagedRows<LedgerEntry>> {
  const listing = await readPages(session, {
    name: `${wallet.balance.currency} transactions`,
    endpoint: api.transactions,
    params: { account_id: wallet.id, limit: 100, order: 'desc' },
    keyOf: ({ id }) => id,
    history: { start: span.start, timeOf: (row) => row.created_at },
  });
  const rows = listing.items.filter((row) => row.status === 'completed' && isWithin(row.created_at, span));
  const items = rows.map((row) => ({
    id: `${wallet.id}:${row.id}`,
    time: row.created_at,
    type: typeOf(row) ?? 'other',
    asset: row.amount.currency,
    amount: row.amount.amount,
    symbol: null,
    wallet: isStaked(wallet) ? 'earn' : 'spot',
    venueType: row.type,
  }));
  const entries = { ...listing, items };
  const unknown = rows.filter((row) => !typeOf(row));
  return withUnknownEntries(
    rows.some(({ type }) => SIMPLE_TRADE.test(type)) ? withGap(entries, NO_SIMPLE_FEES) : entries,
    unknown.map(({ type, amount }) => ({ venueType: type, asset: amount.currency, amount: amount.amount })),
  );
}

async function readFees(session: Session, span: Span): Promise<PagedRows<LedgerEntry>> {
  const listing = await readFillRows(session, span);
  const fills = listing.items.filter((row) => row.trade_type === 'fill');
  const items = fills.map(
    (row): LedgerEntry => ({
      id: `fee:${row.entry_id}`,
      time: row.trade_time,
      type: 'fee',
      asset: feeCurrencyOf(row),
      amount: -row.commission,
      symbol: row.product_id,
      wallet: kindOf(row.product_id),
      venueType: 'commission',
    }),
  );
  let fees: PagedRows<LedgerEntry> = { ...listing, items };
  if (listing.items.some((row) => row.trade_type !== 'fill' && row.commission !== 0)) {
    fees = withGap(fees, 'Coinbase reversed or corrected some fills, and those changes to their fees are not counted.');
  }
  return fees;
}

export async function readLedger(session: Session, { start, end }: Span): Promise<PagedRows<LedgerEntry>> {
  const span = { start, end: Math.min(end, Date.now()) };
  const cuts: number[] = [];
  const noteCut = (entries: PagedRows<LedgerEntry>) => {
    if (entries.wholeFrom !== undefined) cuts.push(entries.wholeFrom);
    return entries;
  };
  async function readEveryWallet(): Promise<Listing<LedgerEntry>> {
    const wallets = await readWallets(session);
    // An empty wallet is read too, since it may have held coins during the span.
    const entries = await gather<LedgerEntry>(
      wallets.items.map((wallet) => ({
        name: `${wallet.balance.currency} transactions`,
        load: () => readWallet(session, wallet, span).then(noteCut),
      })),
    );
    const listing = { ...entries, warnings: [...wallets.warnings, ...entries.warnings] };
    return wallets.complete ? listing : withGap(listing, UNLISTED_WALLETS);
  }
  const [cash, positions] = await Promise.all([
    gather([
      { name: 'Transactions', load: readEveryWallet },
      { name: 'Fees', load: () => readFees(session, span).then(noteCut) },
    ]),
    readPositionRows(session).catch(expectedFailure),
  ]);
  async function readProfit(): Promise<Listing<LedgerEntry>> {
    if (positions instanceof CodedError) throw positions;
    const showsFutures = ({ wallet, venueType }: LedgerEntry) => wallet === 'futures' || venueType === SETTLEMENT;
    const hasFutures = positions.items.length > 0 || !positions.complete || cash.items.some(showsFutures);
    return hasFutures ? readFuturesProfit(session, span, positions) : wholeListing([], cash.asOf);
  }
  const listing = await gather([
    { name: 'Transactions and fees', load: async () => cash },
    { name: 'The entries for profit on futures', load: readProfit },
  ]);
  const ledger = { ...listing, items: listing.items.filter(({ amount }) => amount !== 0) };
  return cuts.length > 0 ? { ...ledger, wholeFrom: Math.max(...cuts) } : ledger;
}
