import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { HOUR, isoTime } from '@marketglass/core/time';
import type { History } from '@marketglass/markets/capabilities';
import { gather, type Listing, withGap } from '@marketglass/markets/listing';
import type { Fill, HistoryFilter } from '@marketglass/markets/model/fill';
import { isWithin, resolveSpan, type TimeRange } from '@marketglass/markets/paging/by-time';
import type { Session } from '../address.ts';
import { fills, twapFills, VENUE } from '../api.ts';
import { readAssetNames } from '../market/assets.ts';
import { select } from '../market/markets.ts';
import { marketOf, USDC } from '../market/names.ts';
import type { FillRow } from '../replies/history.ts';
import { type HistoryRoute, readPage, readRange } from './paging.ts';

const DEFAULT_DAYS = 7;
const KEPT_FILLS = 10_000;

const ORDER_FILLS: HistoryRoute<FillRow> = { endpoint: fills, name: 'fills', pageRows: 2000 };
/** The size of this route's pages is not documented, so the venue's smallest is assumed. */
const TWAP_FILLS: HistoryRoute<FillRow> = { endpoint: twapFills, name: 'TWAP fills', pageRows: 500 };

/**
 * The time from which the venue still has every fill, if it has dropped some of the range's. `rows` are all that it
 * sent for the range. Nothing is dropped while it has an older fill, or fewer than it keeps.
 */
async function findCut(session: Session, route: HistoryRoute<FillRow>, range: TimeRange, rows: FillRow[]) {
  const isOpenEnded = range.end === Infinity;
  if (isOpenEnded && rows.length < KEPT_FILLS) return undefined;
  const older = range.start > 0 ? await readPage(session, route, { start: 0, end: range.start }) : undefined;
  if (older?.items.length) return undefined;
  const later = isOpenEnded ? undefined : await readRange(session, route, { start: range.end, end: Infinity });
  if (later && !later.complete) throw new CodedError('bad_reply', later.warnings.join(' '));
  const kept = rows.concat(later?.items ?? []);
  // Other fills of the oldest one's millisecond may be gone.
  return kept.length < KEPT_FILLS ? undefined : kept.reduce((oldest, { time }) => Math.min(oldest, time), Infinity) + 1;
}

/** Each fill of the span once, TWAPs' included. `wholeFrom` is set where the venue has dropped older ones. */
export async function readFillRows(session: Session, span: TimeRange) {
  // A recent span is read up to the present, so that its own count shows whether any fill was dropped.
  const range = { start: span.start, end: span.end > session.client.clock.now() - HOUR ? Infinity : span.end };
  let wholeFrom: number | undefined;

  async function readRoute(route: HistoryRoute<FillRow>): Promise<Listing<FillRow>> {
    const listing = await readRange(session, route, range);
    const cut = await findCut(session, route, range, listing.items).catch(expectedFailure);
    if (cut === undefined) return listing;
    const rule = `${VENUE} keeps only an account's latest 10,000 ${route.name}`;
    if (cut instanceof CodedError) {
      return withGap(listing, `${rule}, and whether they reach back to the start is not known. ${cut.message}`);
    }
    wholeFrom = Math.max(wholeFrom ?? 0, cut);
    return withGap(listing, `${rule}, so those before ${isoTime(cut)} are missing, with their profit and fees.`);
  }

  const listing = await gather([
    { name: "Orders' fills", load: () => readRoute(ORDER_FILLS) },
    { name: "TWAPs' fills", load: () => readRoute(TWAP_FILLS) },
  ]);
  const rows = listing.items.filter(({ time }) => isWithin(time, span));
  return { ...listing, items: uniqueBy(rows, ({ id }) => id), wholeFrom };
}

function toFill(row: FillRow, feeCurrency: string): Fill {
  const market = marketOf(row.coin);
  return {
    id: row.id,
    orderId: row.oid,
    time: row.time,
    symbol: row.coin,
    market,
    side: row.side,
    price: row.px,
    quantity: row.sz,
    fee: row.fee,
    feeCurrency,
    // The venue's figure for a spot sale rests on a cost that it makes up for coins that were sent in.
    realizedPnl: market === 'perpetual' ? row.closedPnl : null,
    extra: { direction: row.dir },
  };
}

export async function listFills(session: Session, filter: HistoryFilter): Promise<History<Fill>> {
  const { client } = session;
  const { has } = await select(client, filter);
  const span = resolveSpan(filter, client.clock.now(), DEFAULT_DAYS);
  const { items, asOf, complete, warnings } = await readFillRows(session, span);
  const rows = items.filter(({ coin }) => has(coin));
  const assetOf = await readAssetNames(client, rows.map(feeTokenOf));
  const wanted = rows.map((row) => toFill(row, assetOf(feeTokenOf(row))));
  return { items: wanted, asOf, complete, warnings, start: span.start, end: Math.min(span.end, span.now) };
}

/** Fills from before there was spot trading name no token. */
export const feeTokenOf = ({ feeToken }: FillRow) => feeToken ?? USDC;
