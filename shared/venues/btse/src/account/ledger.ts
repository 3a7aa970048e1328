import { hash } from 'node:crypto';
import { isoTime, MINUTE } from '@marketglass/core/time';
import { gather, type Listing, withGap } from '@marketglass/markets/listing';
import type { Fill } from '@marketglass/markets/model/fill';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import type { Span } from '@marketglass/markets/paging/by-time';
import { withUnknownEntries } from '@marketglass/markets/unknown-entries';
import { PRODUCT_NAMES } from '../market/markets.ts';
import type { Session } from '../session.ts';
import { PROFIT_ASSET } from './equity.ts';
import { listFills, readFillsOfCoins } from './fills.ts';
import type { LedgerEntry as WalletEntry } from './ledger-entries.ts';
import { readEntries } from './ledger-sources.ts';
import { contractNamedIn } from './wallet-history.ts';
import { listBalances } from './wallets.ts';

const SPOT_GAP = 'BTSE gives spot fills only by coin, so the fees on coins that you no longer hold are missing.';

const TYPES: [RegExp, LedgerType][] = [
  [/^funding$/, 'funding'],
  [/^(deposit|receive|c2c_transfer_in)$/, 'deposit'],
  [/^(withdraw(al)?|send|c2c_transfer_out)$/, 'withdrawal'],
  [/^(sub_account_)?transfer(_in|_out)?$/, 'transfer'],
  [/^(invest|redeem)$/, 'transfer'],
  [/^(conversion|convert(_fiat)?|express_buy)$/, 'trade'],
  [/trading_fee_rebate$/, 'fee'],
];

/** BTSE does not say whether an outflow is negative, so the type gives the sign where it can. */
const OUTFLOW = /^(withdraw(al)?|send|invest)$|transfer_out$/;

function fromWalletEntry(entry: WalletEntry): LedgerEntry {
  const { time, wallet, asset, amount } = entry;
  // One transfer or conversion is several entries under one id.
  const leg = hash('sha256', [time, wallet, entry.type, asset, amount].join(), 'base64url').slice(0, 6);
  return {
    id: `${entry.id}:${leg}`,
    time,
    type: TYPES.find(([pattern]) => pattern.test(entry.type))?.[1] ?? 'other',
    asset,
    amount: OUTFLOW.test(entry.type) ? -Math.abs(amount) : amount,
    symbol: contractNamedIn(entry),
    wallet,
    venueType: entry.type,
  };
}

function fromFill({ id, orderId, time, symbol, market, realizedPnl, fee, feeCurrency }: Fill): LedgerEntry[] {
  // A spot fee may be in either coin.
  if (market === 'spot' && feeCurrency === null) return [];
  const shared = { time, symbol, asset: feeCurrency ?? PROFIT_ASSET, wallet: null, venueType: 'fill' };
  return [
    { ...shared, id: `${id}:${orderId}:pnl`, type: 'realized_pnl', amount: realizedPnl ?? 0 },
    { ...shared, id: `${id}:${orderId}:fee`, type: 'fee', amount: -(fee ?? 0) },
  ];
}

async function readSpotFills(session: Session, span: Span): Promise<Listing<Fill>> {
  const held = await listBalances(session, 'spot');
  const coins = held.items.map(({ asset }) => asset).filter((asset) => !['USDT', 'USD'].includes(asset));
  const fills = await readFillsOfCoins(session, coins, span);
  if (held.complete) return fills;
  return withGap(fills, `Spot fees may be missing, since the coins held are not all known. ${held.warnings.join(' ')}`);
}

/** What the rows themselves show to be missing from the totals. */
function findGaps(fills: Fill[], entries: WalletEntry[]): string[] {
  const futures = fills.filter(({ market }) => market !== 'spot');
  const firstFill = futures.reduce((first, { time }) => Math.min(first, time), Infinity);
  const unmatched = entries.filter(({ type, time }) => type === 'realized_pnl' && time < firstFill - MINUTE);
  const lastUnmatched = unmatched.reduce((last, { time }) => Math.max(last, time), 0);
  const liquidations = entries.filter(({ type, amount }) => type === 'liquidation' && amount !== 0).length;
  const unsettled = entries.filter(({ status }) => status.startsWith('unknown_')).length;
  return [
    unmatched.length > 0 &&
      `Profit and fees up to ${isoTime(lastUnmatched)} are missing: the wallet shows profit for which there are no fills.`,
    liquidations > 0 &&
      `Liquidation entries are of type other, since the fills may hold the same loss: ${liquidations}.`,
    unsettled > 0 && `Wallet entries whose status is not known are left out: ${unsettled}.`,
  ].filter((gap) => gap !== false);
}

/** Profit and trading fees come from the fills, and the rest from the wallets, whose own profit entries repeat the fills. */
export async function readLedger(session: Session, span: Span): Promise<Listing<LedgerEntry>> {
  const read = await gather<Fill | WalletEntry>([
    { name: 'Futures profit and fees', load: () => listFills(session, { market: 'futures' }, span) },
    { name: 'Spot fees', load: () => readSpotFills(session, span) },
    ...(['spot', 'futures'] as const).map((product) => ({
      name: `${PRODUCT_NAMES[product]} wallet entries`,
      load: () => readEntries(session, product, span),
    })),
  ]);
  const fills = read.items.filter((row) => 'orderId' in row);
  const entries = read.items.filter((row) => 'product' in row);
  const settled = entries.filter(({ status, type }) => status === 'completed' && type !== 'realized_pnl');
  const items = [...fills.flatMap(fromFill), ...settled.map(fromWalletEntry)];
  const gaps = findGaps(fills, entries);
  const ledger = {
    items: items.filter(({ amount }) => amount !== 0),
    asOf: read.asOf,
    complete: false,
    warnings: [...read.warnings, ...gaps, SPOT_GAP],
  };
  // The spot wallet's other entries are rewards and the like, and liquidations are named above.
  const unknown = items.filter(
    ({ type, wallet, venueType }) => type === 'other' && wallet !== 'spot' && venueType !== 'liquidation',
  );
  return withUnknownEntries(ledger, unknown);
}
