import { unknownMarket } from '@marketglass/candles/sources/symbols';
import { gather, type Listing, mapListing } from '@marketglass/exchange/listing';
import type { OrderFilter } from '@marketglass/exchange/model/order';
import { wordFor } from '@marketglass/exchange/reply-fields';
import type { Account } from './account.ts';
import { ledgers } from './endpoints.ts';
import { readHistory, type Span } from './history.ts';
import { type Market, PRODUCT_NAMES, type Product } from './markets.ts';
import type { LedgerRow } from './replies/account.ts';
import { select } from './selection.ts';

const TYPES = { 105: 'transfer', 106: 'liquidation', 108: 'realized_pnl', 110: 'funding', 121: 'conversion' };
const STATUSES = { 1: 'pending', 2: 'processing', 10: 'completed', 16: 'canceled' };

const BY_SYMBOL =
  'BTSE does not file wallet entries by market. Shown are spot entries in its base coin and futures entries that name it.';

/** The futures wallet sends numbers, and the spot wallet words such as "Transfer_In". */
function wordOf(words: Record<string, string>, code: string | number): string {
  if (!/^[a-z][\w -]*$/i.test(String(code))) return wordFor(words, code);
  const spaced = String(code).replace(/([a-z])([A-Z])/g, '$1_$2');
  return spaced.toLowerCase().replace(/\W+/g, '_').replace('cancelled', 'canceled');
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

function concerns({ product, asset, wallet, description }: LedgerEntry, { symbol, id, base }: Market): boolean {
  if (product === 'spot') return asset === base;
  const words = `${wallet} ${description}`.toUpperCase().split(/[^\w-]+/);
  return [symbol, id, symbol.replace('-PERP', 'PFC'), symbol.replace('-PERP', 'PFC-USD')].some((name) =>
    words.includes(name),
  );
}

export async function listLedger(account: Account, filter: OrderFilter, span: Span): Promise<Listing<LedgerEntry>> {
  const selection = await select(account, filter);
  if (selection.listFailure) throw selection.listFailure;
  const markets = selection.products.flatMap(selection.listed);
  if (filter.symbol !== undefined && markets.length === 0) throw unknownMarket('BTSE', filter.symbol, filter.market);
  const listing = await gather(
    selection.products.map((product) => ({
      name: `${PRODUCT_NAMES[product]} wallet entries`,
      async load() {
        const history = { name: `${product} wallet entries`, endpoint: ledgers[product], params: () => ({}) };
        // One transfer or conversion is several entries under one id.
        const keyOf = (row: LedgerRow) =>
          [row.orderId, row.timestamp, row.wallet, row.type, row.currency, row.amount].join();
        return mapListing(await readHistory(account, { ...history, keyOf }, span), (row) => toEntry(row, product));
      },
    })),
  );
  if (filter.symbol === undefined) return listing;
  const items = listing.items.filter((entry) =>
    selection.listed(entry.product).some((market) => concerns(entry, market)),
  );
  return { ...listing, items, warnings: [...listing.warnings, BY_SYMBOL] };
}
