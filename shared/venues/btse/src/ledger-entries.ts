import { uniqueBy } from '@marketglass/core/collections';
import type { Params } from '@marketglass/gate/client';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, mapListing } from '@marketglass/markets/listing';
import type { Account } from './account.ts';
import { ledgers, walletHistory } from './endpoints.ts';
import { countedPage, type Page, readHistory, type Span } from './history.ts';
import type { Product } from './markets.ts';
import type { LedgerRow } from './replies/account.ts';
import { listingOf } from './rows.ts';

const TYPES = { 105: 'transfer', 106: 'liquidation', 108: 'realized_pnl', 110: 'funding', 121: 'conversion' };
const STATUSES = { 1: 'pending', 2: 'processing', 10: 'completed', 16: 'canceled' };
const SYNONYMS = new Map([
  ['cancelled', 'canceled'],
  ['asset_conversion', 'conversion'],
]);

const PAGE_SIZE = 100;
/** BTSE may cap a page below the size asked for. We assume no cap lower than this. */
const MIN_PAGE_CAP = 10;
const MAX_PAGES = 10;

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

/** From spot v3.2 or futures v2.3, which cover every coin and wallet in one request. */
export async function readLegacyEntries(account: Account, product: Product, span: Span): Promise<Listing<LedgerEntry>> {
  const name = `${product} wallet entries`;
  const readPage = countedPage(account, ledgers[product], name);
  return mapListing(await readHistory({ name, readPage, keyOf }, span), (row) => toEntry(row, product));
}

/**
 * BTSE does not say whether pages count from 0 or 1. The first request names no page and the next asks for page 1,
 * which either repeats it or follows it.
 */
async function readNumberedPages(account: Account, params: Params, keepMs: number, name: string) {
  const read = async (currentPage?: number) => {
    const answer = await account.read({ ...walletHistory, keepMs }, { ...params, pageSize: PAGE_SIZE, currentPage });
    return { ...listingOf(answer, name), length: answer.data.rows.length + answer.data.faults.length };
  };
  const first = await read();
  let page: Page<LedgerRow> = { ...first, items: uniqueBy(first.items, keyOf), isFull: false };
  if (first.length < MIN_PAGE_CAP) return page;
  for (let number = 1; number <= MAX_PAGES; number++) {
    const next = await read(number);
    const items = uniqueBy([...page.items, ...next.items], keyOf);
    const isRepeat = number > 1 && items.length === page.items.length;
    page = { ...page, items, complete: page.complete && next.complete, warnings: [...page.warnings, ...next.warnings] };
    if (next.length < first.length) return page;
    if (isRepeat) break;
  }
  // Paging did not reach the end, so the caller asks for a shorter time.
  return { ...page, isFull: true };
}

export type WalletQuery =
  | { walletType: 'SPOT'; asset: string }
  | { walletType: 'ISOLATED'; walletName: string }
  | { walletType: 'CROSS' | 'UNIFIED' };

/** From wallet v1, which takes one spot coin or one futures wallet at a time. */
export async function readWalletEntries(account: Account, query: WalletQuery, span: Span) {
  const name = `${query.walletType.toLowerCase()} wallet entries`;
  const listing = await readHistory<LedgerRow>(
    { name, keyOf, readPage: ({ range, keepMs }) => readNumberedPages(account, { ...query, ...range }, keepMs, name) },
    span,
  );
  return mapListing(listing, (row) => toEntry(row, query.walletType === 'SPOT' ? 'spot' : 'futures'));
}
