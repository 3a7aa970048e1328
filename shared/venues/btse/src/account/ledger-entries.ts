import type { Params } from '@marketglass/gate/client';
import { wordFor } from '@marketglass/gate/reply-fields';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { type Listing, mapListing } from '@marketglass/markets/listing';
import { followCursors, type PageReader } from '@marketglass/markets/paging/by-cursor';
import type { Span } from '@marketglass/markets/paging/by-time';
import { listingOf } from '@marketglass/markets/row-listing';
import { ledgers, walletHistory } from '../endpoints.ts';
import type { Product } from '../market/markets.ts';
import type { LedgerRow } from '../replies/account.ts';
import type { Session } from '../session.ts';
import { type Keeping, readHistory, singlePageReader } from './history.ts';

const TYPES = { 105: 'transfer', 106: 'liquidation', 108: 'realized_pnl', 110: 'funding', 121: 'conversion' };
const STATUSES = { 1: 'pending', 2: 'processing', 10: 'completed', 16: 'canceled' };
const SYNONYMS = new Map([
  ['cancelled', 'canceled'],
  ['asset_conversion', 'conversion'],
]);

const PAGE_SIZE = 100;
/** BTSE may cap a page below the size asked for. We assume no cap lower than this. */
const MIN_PAGE_CAP = 10;
/** The first request, which names no page, and pages 1 to 10. */
const MAX_PAGES = 11;

/** Futures v2.3 sends numbers, and the other routes words such as "Transfer_In". */
function wordOf(words: Record<string, string>, code: string | number): string {
  if (!/^[a-z][\w -]*$/i.test(String(code))) return wordFor(words, code);
  const spaced = String(code).replace(/([a-z])([A-Z])/g, '$1_$2');
  const word = spaced.toLowerCase().replace(/\W+/g, '_');
  return SYNONYMS.get(word) ?? word;
}

function toEntry(row: LedgerRow, product: Product) {
  return {
    id: row.orderId,
    time: row.timestamp,
    product,
    wallet: product === 'spot' ? 'spot' : row.wallet,
    type: wordOf(TYPES, row.type),
    status: wordOf(STATUSES, row.status),
    asset: row.currency,
    amount: row.amount,
    fee: row.fees,
    description: row.description,
  };
}

export type LedgerEntry = ReturnType<typeof toEntry>;

/** One transfer or conversion is several entries under one id. */
const keyOf = (row: LedgerRow) => [row.orderId, row.timestamp, row.wallet, row.type, row.currency, row.amount].join();

const usualFields: (keyof LedgerRow)[] = ['wallet', 'fees'];

/** Reads spot v3.2 or futures v2.3, which cover every coin and wallet in one request. */
export async function readLegacyEntries(session: Session, product: Product, span: Span): Promise<Listing<LedgerEntry>> {
  const name = `${product} wallet entries`;
  const readPage = singlePageReader(session, ledgers[product], name);
  return mapListing(await readHistory({ name, readPage, keyOf, usualFields }, span), (row) => toEntry(row, product));
}

/**
 * BTSE does not say whether pages count from 0 or 1. The first request names no page and the next asks for page 1,
 * which either repeats it or follows it.
 */
async function readNumberedPages(session: Session, params: Params, keeping: Keeping, name: string) {
  let firstPageRows = 0;
  const readPage: PageReader<LedgerRow, number> = async (currentPage) => {
    const answer = await session.read<Rows<LedgerRow>>(
      { ...walletHistory, ...keeping },
      { ...params, pageSize: PAGE_SIZE, currentPage },
    );
    const rowCount = countSent(answer.data);
    if (currentPage === undefined) firstPageRows = rowCount;
    const hasMore = rowCount >= Math.max(firstPageRows, MIN_PAGE_CAP);
    const mayRepeat = currentPage === 1 || !hasMore;
    return { ...listingOf(answer, 'BTSE', name), hasMore, next: (currentPage ?? 0) + 1, mayRepeat };
  };
  const { listing, stoppedBy } = await followCursors([readPage], { keyOf, maxPages: MAX_PAGES });
  // If paging did not reach the end, the window counts as full and is read again in halves.
  return { ...listing, isFull: stoppedBy !== undefined };
}

export type WalletQuery =
  | { walletType: 'SPOT'; asset: string }
  | { walletType: 'ISOLATED'; walletName: string }
  | { walletType: 'CROSS' | 'UNIFIED' };

/** Reads wallet v1, which takes one spot coin or one futures wallet at a time. */
export async function readWalletEntries(session: Session, query: WalletQuery, span: Span) {
  const name = `${query.walletType.toLowerCase()} wallet entries`;
  const listing = await readHistory<LedgerRow>(
    {
      name,
      keyOf,
      usualFields,
      readPage: ({ range, keeping }) => readNumberedPages(session, { ...query, ...range }, keeping, name),
    },
    span,
  );
  return mapListing(listing, (row) => toEntry(row, query.walletType === 'SPOT' ? 'spot' : 'futures'));
}
