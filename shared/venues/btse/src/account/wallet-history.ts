import { gather, type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Span } from '@marketglass/markets/paging/by-time';
import { marketOf, PRODUCT_NAMES } from '../market/markets.ts';
import { type Selection, select, shortSymbol } from '../market/selection.ts';
import type { Session } from '../session.ts';
import type { LedgerEntry } from './ledger-entries.ts';
import { readEntries } from './ledger-sources.ts';

/** Entries of these types arise in one market, whether or not they name it. */
const MARKET_ENTRY_TYPES = /^(funding|realized_pnl|liquidation)$/;

/** BTC-PERP, BTC-260925 or the old BTCPFC, each with or without its quote. */
const CONTRACT = /(?<![\w-])\w+(-PERP|-\d{6}|PFC)(?=(-USD[TC]?)?(?![\w-]))/;

/**
 * An entry has no symbol field. It can name its contract only in its wallet's name or its description. The spelling
 * alone tells which, so a contract that has expired or is missing from the market list keeps its entries.
 */
export function contractNamedIn({ wallet, description }: LedgerEntry): string | null {
  const name = CONTRACT.exec(`${wallet} ${description}`.toUpperCase())?.[0];
  return name ? shortSymbol({ symbol: name, market: null }) : null;
}

async function readSpotOf(session: Session, selection: Selection, span: Span): Promise<Listing<LedgerEntry>> {
  const markets = selection.spotMarkets();
  const coins = [...new Set(markets.items.map(({ coin }) => coin))];
  const listing = await readEntries(session, 'spot', span, coins);
  return { ...listing, items: listing.items.filter(({ asset }) => coins.includes(asset)) };
}

async function readFuturesOf(session: Session, selection: Selection, span: Span): Promise<Listing<LedgerEntry>> {
  const listing = await readEntries(session, 'futures', span);
  const named = listing.items.flatMap((entry) => {
    const symbol = contractNamedIn(entry);
    return symbol ? [{ symbol, market: marketOf(symbol, 'futures'), entry }] : [];
  });
  const chosen = mapListing(selection.narrow({ ...listing, items: named }), ({ entry }) => entry);
  const unplaced = listing.items.filter((entry) => MARKET_ENTRY_TYPES.test(entry.type) && !contractNamedIn(entry));
  if (unplaced.length === 0) return chosen;
  const problem = `${unplaced.length} entries of funding, profit or liquidation name no market, so they are left out`;
  return withGap(chosen, `${problem}. Call without symbol to see them.`);
}

const READ_OF_SYMBOL = { spot: readSpotOf, futures: readFuturesOf };

export async function listWalletHistory(
  session: Session,
  filter: OrderFilter,
  span: Span,
): Promise<Listing<LedgerEntry>> {
  const selection = await select(session, filter);
  return gather(
    selection.listedProducts().map((product) => ({
      name: `${PRODUCT_NAMES[product]} wallet entries`,
      load: () =>
        filter.symbol === undefined
          ? readEntries(session, product, span)
          : READ_OF_SYMBOL[product](session, selection, span),
    })),
  );
}
