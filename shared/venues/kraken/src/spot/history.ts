import { expectedFailure } from '@marketglass/core/call-scope';
import { subtract } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { isoTime, SECOND } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Fill } from '@marketglass/markets/model/fill';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import { listingOf } from '@marketglass/markets/row-listing';
import { ledgerOf, type PastRows, readBack, type Span } from '../history.ts';
import type { Session } from '../session.ts';
import { keyInfo, ledger, trades } from './api.ts';
import { readAssetCodes, readMarketsByName } from './markets.ts';
import type { LedgerRow } from './replies.ts';

const PAGE_SIZE = 50;

/** A key can be made to see only the history between two dates, and the history routes do not say so. */
async function readKeyDates(session: Session): Promise<Span> {
  const answer = await session.spot.read(keyInfo).catch(expectedFailure);
  const dates = answer instanceof CodedError ? undefined : answer.data;
  return { start: (dates?.query_from ?? 0) * SECOND, end: (dates?.query_to ?? Infinity) * SECOND };
}

function withKeyDates<Row>(rows: PastRows<Row>, span: Span, allowed: Span): PastRows<Row> {
  let result = rows;
  if (allowed.end < span.end) {
    result = withGap(result, `The spot key may not read history from after ${isoTime(allowed.end)}.`);
  }
  if (allowed.start <= span.start) return result;
  const warning = `The spot key may not read history from before ${isoTime(allowed.start)}.`;
  return { ...withGap(result, warning), wholeFrom: Math.max(rows.wholeFrom ?? 0, allowed.start) };
}

async function readHistory<Row extends { id: string; time: number }>(
  session: Session,
  { name, endpoint }: { name: string; endpoint: Endpoint<{ rows: Rows<Row>; count: number | null }> },
  span: Span,
): Promise<PastRows<Row>> {
  // Kraken's start is exclusive. Every page has the same end, so that new rows do not shift the offsets.
  const times = { start: Math.max(0, Math.floor(span.start / SECOND) - 1), end: Math.ceil(span.end / SECOND) };
  async function readPage(ofs = 0) {
    const { data, asOf } = await session.spot.read(endpoint, { ...times, ofs });
    const sent = countSent(data.rows);
    const hasMore = data.count === null ? sent >= PAGE_SIZE : ofs + sent < data.count;
    if (hasMore && sent === 0) throw new CodedError('bad_reply', `Kraken counts ${data.count} rows but sent ${ofs}.`);
    return { ...listingOf({ data: data.rows, asOf }, 'Kraken', name.toLowerCase()), hasMore, next: ofs + sent };
  }
  const [rows, allowed] = await Promise.all([
    readBack({ name, readPage }, span, session.runtime),
    readKeyDates(session),
  ]);
  return withKeyDates(rows, span, allowed);
}

export async function readFills(session: Session, span: Span): Promise<Listing<Fill>> {
  const [rows, markets] = await Promise.all([
    readHistory(session, { name: 'Spot fills', endpoint: trades }, span),
    readMarketsByName(session),
  ]);
  return mapListing(rows, (row) => ({
    id: row.id,
    orderId: row.ordertxid,
    time: row.time,
    symbol: markets.get(row.pair)?.symbol ?? row.pair,
    market: 'spot',
    side: row.type,
    price: row.price,
    quantity: row.vol,
    // Kraken states a fee in the quote coin, whichever coin paid it.
    fee: row.fee,
    feeCurrency: markets.get(row.pair)?.quote ?? null,
    realizedPnl: null,
  }));
}

const LEDGER_TYPES = new Map<string, LedgerType>([
  ['margin', 'realized_pnl'],
  ['settled', 'realized_pnl'],
  ['rollover', 'fee'],
  ['deposit', 'deposit'],
  ['withdrawal', 'withdrawal'],
  ['transfer', 'transfer'],
  ['custodytransfer', 'transfer'],
  ['credit', 'transfer'],
  ['trade', 'trade'],
  ['spend', 'trade'],
  ['receive', 'trade'],
  ['conversion', 'trade'],
  ['sale', 'trade'],
  ['earn', 'other'],
  ['staking', 'other'],
  ['reward', 'other'],
  ['dividend', 'other'],
  ['adjustment', 'other'],
]);

function typeOf({ type, subtype }: LedgerRow): LedgerType | undefined {
  const movesEarnFunds = type === 'earn' && /allocat|migration/.test(subtype ?? '');
  return movesEarnFunds ? 'transfer' : LEDGER_TYPES.get(type);
}

const venueTypeOf = ({ type, subtype }: LedgerRow) => (subtype ? `${type} ${subtype}` : type);

export async function readLedger(session: Session, span: Span): Promise<PastRows<LedgerEntry>> {
  const [rows, holdingOf] = await Promise.all([
    readHistory(session, { name: 'Spot and Earn ledger entries', endpoint: ledger }, span),
    readAssetCodes(session),
  ]);
  const entries = rows.items.flatMap((row): LedgerEntry[] => {
    const type = typeOf(row);
    const entry = {
      ...holdingOf(row.asset),
      id: row.id,
      time: row.time,
      type: type ?? 'other',
      symbol: null,
      venueType: venueTypeOf(row),
    };
    // Neither the fee on a withdrawal nor Kraken's share of a reward is a cost of trading.
    if (type === 'withdrawal' || type === 'other') return [{ ...entry, amount: subtract(row.amount, row.fee) }];
    return [
      { ...entry, amount: row.amount },
      { ...entry, id: `${row.id}:fee`, type: 'fee', amount: -row.fee },
    ];
  });
  const unknownTypes = rows.items.filter((row) => !typeOf(row)).map(venueTypeOf);
  return ledgerOf(rows, entries, unknownTypes);
}
