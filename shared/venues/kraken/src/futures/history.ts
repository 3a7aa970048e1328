import { subtract, sum } from '@marketglass/core/decimal';
import { countSent } from '@marketglass/gate/rows';
import { type Listing, mapListing } from '@marketglass/markets/listing';
import type { Fill } from '@marketglass/markets/model/fill';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import { listingOf } from '@marketglass/markets/row-listing';
import { usualCode } from '../fields.ts';
import { ledgerOf, type PastRows, readBack, type Span } from '../history.ts';
import type { Session } from '../session.ts';
import { walletName } from './account.ts';
import { accountLog, fills } from './api.ts';
import { inCoins, readContracts } from './markets.ts';
import { ITEMISED, type LogRow } from './replies.ts';

const FILLS_A_PAGE = 100;
const LOG_ROWS_ASKED = 1000;
/** Kraken's default page. A page this long may be a full one, should Kraken ever ignore the count that we ask for. */
const MIN_FULL_LOG_PAGE = 500;

export async function readFills(session: Session, span: Span): Promise<Listing<Fill>> {
  async function readPage(before = span.end) {
    const answer = await session.futures.read(fills, { lastFillTime: new Date(before).toISOString() });
    const page = listingOf(answer, 'Kraken', 'futures fills');
    const times = page.items.map(({ time }) => time);
    const oldest = Math.min(...times);
    const hasMore = countSent(answer.data) >= FILLS_A_PAGE && oldest >= span.start;
    // Fills can share a millisecond, so the next page includes the oldest one's.
    return { ...page, hasMore, next: oldest + 1, mayRepeat: !hasMore && Math.max(...times) <= before };
  }
  const [rows, contractOf] = await Promise.all([
    readBack({ name: 'Futures fills', readPage }, span, session.runtime),
    readContracts(session),
  ]);
  const listing = mapListing(rows, (row) => ({
    id: row.id,
    orderId: row.order_id,
    time: row.time,
    symbol: row.symbol,
    market: contractOf(row.symbol)?.market ?? null,
    side: row.side,
    price: row.price,
    quantity: inCoins(row.size, contractOf(row.symbol), row.price),
    fee: null,
    feeCurrency: null,
    realizedPnl: null,
  }));
  if (listing.items.length === 0) return listing;
  return {
    ...listing,
    warnings: [...listing.warnings, "Kraken's futures fills have no fee or profit. The ledger has both."],
  };
}

const TYPES_OF_REST = new Map<string, LedgerType>([
  ['conversion', 'trade'],
  ['interest payment', 'fee'],
  ['kfee applied', 'fee'],
  ['tax withheld', 'other'],
  ['tax refund', 'other'],
]);

/** The type of the part of a change in the balance that the row's fields do not explain. */
const typeOfRest = (info: string) => (info.endsWith('transfer') ? 'transfer' : TYPES_OF_REST.get(info));

/** One row can hold a profit, funding and fees at once. */
function entriesOf(row: LogRow): LedgerEntry[] {
  const parts: [name: string, type: LedgerType, amount: number][] = [
    ['pnl', 'realized_pnl', row.realized_pnl ?? 0],
    ['funding', 'funding', row.realized_funding ?? 0],
    ['fee', 'fee', -(row.fee ?? 0)],
    ['liquidation_fee', 'fee', -(row.liquidation_fee ?? 0)],
  ];
  if (!ITEMISED.test(row.info)) {
    const rest = subtract(row.new_balance, sum([row.old_balance, ...parts.map(([, , amount]) => amount)]));
    parts.push(['rest', typeOfRest(row.info) ?? 'other', rest]);
  }
  return parts.map(([name, type, amount]) => ({
    id: `futures:${row.id}:${name}`,
    time: row.time,
    type,
    asset: usualCode(row.asset),
    amount,
    symbol: row.contract ?? null,
    wallet: walletName(row.margin_account),
    venueType: row.info,
  }));
}

export async function readLedger(session: Session, span: Span): Promise<PastRows<LedgerEntry>> {
  const params = { since: Math.max(0, span.start - 1), before: span.end, sort: 'desc', count: LOG_ROWS_ASKED };
  async function readPage(to: number | undefined) {
    const answer = await session.futuresHistory.read(accountLog, { ...params, to });
    const page = listingOf(answer, 'Kraken', 'futures ledger entries');
    const next = Math.min(...page.items.map(({ id }) => id)) - 1;
    return { ...page, hasMore: countSent(answer.data) >= MIN_FULL_LOG_PAGE && next > 0, next };
  }
  const rows = await readBack({ name: 'Futures ledger entries', readPage }, span, session.runtime);
  // A trade has a second row, whose asset is the contract and whose balance is the position's size.
  const ofMoney = rows.items.filter(({ asset, contract }) => asset !== contract);
  const unknownTypes = ofMoney.map(({ info }) => info).filter((info) => !ITEMISED.test(info) && !typeOfRest(info));
  return ledgerOf(rows, ofMoney.flatMap(entriesOf), unknownTypes);
}
