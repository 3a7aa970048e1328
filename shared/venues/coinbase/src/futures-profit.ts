import { groupBy } from '@marketglass/core/collections';
import { multiply, subtract, sum } from '@marketglass/core/decimal';
import type { Listing } from '@marketglass/markets/listing';
import type { LedgerEntry } from '@marketglass/markets/model/ledger';
import type { Market } from '@marketglass/markets/model/market';
import { isWithin } from '@marketglass/markets/paging/by-time';
import { nameSome } from '@marketglass/markets/portfolio/wording';
import { feeCurrencyOf, readFillRows, type Span } from './fills.ts';
import { marketOf } from './market-rows.ts';
import { kindOf, readMarkets } from './markets.ts';
import type { FillRow, PositionRow } from './replies.ts';
import type { Session } from './session.ts';

/** One contract's fills, oldest first, and the signed number of contracts that are held now. */
interface Book {
  symbol: string;
  market: Market | undefined;
  fills: FillRow[];
  held: number;
}

const contractsOf = ({ side, size }: FillRow) => (side === 'buy' ? size : -size);
const netOf = (fills: FillRow[]) => sum(fills.map(contractsOf));

/** The profit of each fill, for one coin a contract. US futures close the oldest contracts first. */
function gainsOf(fills: FillRow[]): Map<FillRow, number> {
  const lots: { contracts: number; price: number }[] = [];
  let oldest = 0;
  const gains = new Map<FillRow, number>();
  for (const fill of fills) {
    let left = contractsOf(fill);
    for (let lot = lots[oldest]; lot && lot.contracts * left < 0; lot = lots[oldest]) {
      const closed = Math.sign(lot.contracts) * Math.min(Math.abs(lot.contracts), Math.abs(left));
      gains.set(fill, sum([gains.get(fill) ?? 0, multiply(closed, subtract(fill.price, lot.price))]));
      left = sum([left, closed]);
      lot.contracts = subtract(lot.contracts, closed);
      if (lot.contracts === 0) oldest++;
    }
    if (left !== 0) lots.push({ contracts: left, price: fill.price });
  }
  return gains;
}

const expiryOf = ({ market }: Book) => market?.expiresAt ?? Infinity;

/** Whether the fills are plain trades that add up to the position. What was held to expiry left with no fill. */
function addsUp(book: Book): boolean {
  const arePlain = book.fills.every((fill) => fill.trade_type === 'fill' && !fill.size_in_quote);
  const hasExpired = book.held === 0 && expiryOf(book) <= Date.now();
  return arePlain && Boolean(book.market?.contractSize) && (hasExpired || netOf(book.fills) === book.held);
}

function entriesOf({ symbol, market, fills }: Book, span: Span): LedgerEntry[] {
  return [...gainsOf(fills)]
    .filter(([fill]) => isWithin(fill.trade_time, span))
    .map(([fill, gain]) => ({
      id: `pnl:${fill.entry_id}`,
      time: fill.trade_time,
      type: 'realized_pnl',
      asset: feeCurrencyOf(fill),
      amount: multiply(gain, market?.contractSize ?? 0),
      symbol,
      wallet: 'futures',
      venueType: 'fill',
    }));
}

function gapsOf(books: Book[], priced: Book[], span: Span): string[] {
  const wasTraded = ({ fills }: Book) => fills.some((fill) => isWithin(fill.trade_time, span));
  const wasHeldAtStart = ({ held, fills }: Book) =>
    held !== netOf(fills.filter((fill) => fill.trade_time >= span.start));
  const gap = (test: (book: Book) => boolean, sentence: (symbols: string) => string) => {
    const symbols = books.filter(test).map(({ symbol }) => symbol);
    return symbols.length > 0 ? [sentence(nameSome(symbols))] : [];
  };
  return [
    ...gap(
      (book) => wasTraded(book) && !priced.includes(book),
      (symbols) => `The profit on ${symbols} is missing, since the fills do not add up to the position.`,
    ),
    ...gap(
      (book) => isWithin(expiryOf(book), span) && netOf(book.fills) !== 0,
      (symbols) => `The profit on the ${symbols} contracts that were held to expiry is missing.`,
    ),
    ...gap(
      (book) => book.market?.market === 'perpetual' && (wasTraded(book) || wasHeldAtStart(book)),
      (symbols) => `The funding on ${symbols} is missing, since Coinbase does not report it.`,
    ),
  ];
}

/** Coinbase reports no profit on futures, so it is worked out from every futures fill that the account has. */
export async function readFuturesProfit(
  session: Session,
  span: Span,
  positions: Listing<PositionRow>,
): Promise<Listing<LedgerEntry>> {
  const [history, contracts] = await Promise.all([
    readFillRows(session, { start: 0, end: Date.now() }, 'FUTURE'),
    readMarkets(session, 'futures'),
  ]);
  const oldestFirst = history.items
    .filter(({ product_id }) => kindOf(product_id) === 'futures')
    .reverse()
    .sort((a, b) => a.trade_time - b.trade_time);
  const fillsBySymbol = groupBy(oldestFirst, ({ product_id }) => product_id);
  const heldBySymbol = new Map(
    positions.items.map((row) => [row.product_id, Math.abs(row.number_of_contracts) * (row.side === 'short' ? -1 : 1)]),
  );
  const books = [...new Set([...fillsBySymbol.keys(), ...heldBySymbol.keys()])].map(
    (symbol): Book => ({
      symbol,
      market: marketOf(symbol, contracts.items),
      fills: fillsBySymbol.get(symbol) ?? [],
      held: heldBySymbol.get(symbol) ?? 0,
    }),
  );
  const isWhole = history.complete && positions.complete;
  const priced = isWhole ? books.filter(addsUp) : [];
  const gaps =
    books.length > 0
      ? gapsOf(books, priced, span)
      : ['Futures were used, but Coinbase lists no fill that would give their profit.'];
  const unchecked = `The entries for profit on futures are missing, since they are checked against the positions. ${positions.warnings.join(' ')}`;
  return {
    items: priced.flatMap((book) => entriesOf(book, span)),
    asOf: history.asOf,
    complete: isWhole && gaps.length === 0,
    warnings: [...history.warnings, ...(positions.complete ? [] : [unchecked]), ...gaps],
  };
}
