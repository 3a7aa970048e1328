import { uniqueBy } from '@marketglass/core/collections';
import { isoTime, SECOND } from '@marketglass/core/time';
import type { History } from '@marketglass/markets/capabilities';
import { gather, withGap } from '@marketglass/markets/listing';
import type { Fill, HistoryFilter } from '@marketglass/markets/model/fill';
import { isWithin, resolveSpan } from '@marketglass/markets/paging/by-time';
import { readSpelling } from '@marketglass/markets/spelling';
import * as api from '../api.ts';
import { noRowsIfAbsent } from '../failures.ts';
import { kindOf, marketNameOf, type OkxMarket } from '../market/markets.ts';
import type { Session } from '../session.ts';
import { historyStart, readByBillId } from './pages.ts';
import type { FillRow } from './replies.ts';
import { convertRows, feePaid, toBase } from './terms.ts';

const INSTRUMENT_TYPES = ['SPOT', 'MARGIN', 'SWAP', 'FUTURES', 'OPTION'];
const DEFAULT_DAYS = 7;

const timeOf = ({ fillTime, ts }: FillRow) => fillTime ?? ts;

function toFill(row: FillRow, market: OkxMarket): Fill {
  return {
    // A trade's id is unique only in its market, and a liquidation has none of its own.
    id: row.billId,
    orderId: row.ordId,
    time: timeOf(row),
    symbol: row.instId,
    market: marketNameOf(row.instType),
    side: row.side,
    price: row.fillPx,
    quantity: toBase(row.fillSz, market, row.fillPx),
    fee: feePaid(row.fee),
    feeCurrency: row.feeCcy,
    realizedPnl: row.instType === 'SPOT' ? null : row.fillPnl,
  };
}

export async function readFills(session: Session, filter: HistoryFilter): Promise<History<Fill>> {
  const { start, end, now } = resolveSpan(filter, session.signed.clock.now(), DEFAULT_DAYS);
  const span = { start, end: Math.min(end, now) };
  // OKX filters by when it booked a fill, which is a moment after the fill itself.
  const booked = { start, end: span.end + SECOND };
  const kind = filter.symbol ? readSpelling('OKX', filter.symbol, filter.market).kind : filter.market;
  const listing = await gather(
    INSTRUMENT_TYPES.filter((instType) => !kind || kindOf(instType) === kind).map((instType) => {
      const list = { name: `${marketNameOf(instType)} fills`, endpoint: api.fills, params: { instType } };
      return { name: `The ${list.name}`, load: () => readByBillId(session, list, booked).catch(noRowsIfAbsent) };
    }),
  );
  const rows = uniqueBy(listing.items, ({ billId }) => billId);
  const inSpan = { ...listing, items: rows.filter((row) => isWithin(timeOf(row), span)) };
  const fills = await convertRows(session.public, inSpan, filter, toFill);
  const oldest = historyStart(now);
  const cut = `OKX keeps fills for three months, so they are whole only from ${isoTime(oldest)}.`;
  return { ...(start < oldest ? withGap(fills, cut) : fills), ...span };
}
