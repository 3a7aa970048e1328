import { columnKey, isFigure } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { BulkReader } from './bulk/visit-in-bulk.ts';
import { inEnglish } from './languages.ts';
import { MAX_FILE_COLUMNS, tooMany } from './limits.ts';
import { chooseSides, namesQuote, type SideColumns } from './quotes.ts';
import { readTimeHeading } from './zone.ts';

/** The column indexes of one symbol's prices and volume. */
export interface PriceColumns extends SideColumns {
  symbol?: string;
  /** Where this is set, the other prices are the bid. */
  ask?: SideColumns;
  volume?: number;
  quoteVolume?: number;
  /** The same column as `close` where the data has no other. */
  adjustedClose?: number;
}

export function figureColumns({ open, high, low, close, ask, volume, quoteVolume, adjustedClose }: PriceColumns) {
  const asks = [ask?.open, ask?.high, ask?.low, ask?.close];
  return [open, high, low, close, ...asks, volume, quoteVolume, adjustedClose].filter((index) => index !== undefined);
}

export interface Layout {
  time: number;
  /** The time of day, where it has a column apart from the date. */
  clock?: number;
  /** The zone that the time's heading names. */
  zone?: string;
  /** A column that gives each row's zone. */
  zoneColumn?: number;
  symbol?: number;
  /** NSE's series, which tells a company's shares from its other securities. */
  series?: number;
  prices: PriceColumns[];
  width: number;
  /** No header named the columns, so their order is assumed. */
  positional?: boolean;
}

/** Rows of any origin, with what their columns mean. */
export interface Table {
  layout: Layout;
  /** Visits each row until `visit` returns true. A CSV may first offer its rows to `bulk`. */
  some(visit: (cells: readonly unknown[], number: number) => boolean, bulk?: BulkReader): boolean;
  symbol?: string;
  /** The symbol is CoinGecko's id for a coin, such as `bitcoin`, and not a ticker. */
  isCoinId?: boolean;
  /** The zone that a title or a JSON field gives to all the rows. */
  zone?: string;
  separator?: string;
  /** Each time is its bar's end, as NinjaTrader writes it. */
  isEndStamped?: boolean;
  /** Each row is one day's, however far apart the rows are. */
  isDaily?: boolean;
  /** The rows of symbols that were not asked for are left out. */
  skipsSymbols?: boolean;
  warnings?: string[];
  /** The shapes of CoinGecko's two replies, whose times need care. Others write rows of five numbers too. */
  shape?: 'five_numbers' | 'coingecko_prices';
}

export interface ColumnName {
  name: string;
  /** The second level of a yfinance header. */
  symbol?: string;
}

const ADJUSTED_CLOSE = /^adj(usted)?(close|closeprice|closingprice)$|^closeadj(usted)?$/;
const QUOTE_VOLUME = /^quote(asset)?vol(ume)?$|^vol(ume)?(quote|to|usd[tc]?)$/;

/** Names in order of preference. */
const NAMES = {
  time: [
    /^(opentime|timeopen|starttime|opentimestamp)(ms|utc)?$/,
    /^(unix|epoch)(time|timestamp)?(ms|s)?$|^(timestamp|ts)(ms|s|utc)?$/,
    /^(datetime|dateandtime|gmttime|localtime|snappedat)(utc|gmt)?$/,
    /^(date|date1|tradedate|traddt|day)(utc|gmt)?$/,
    /^time(ms|utc|gmt)?$|^t$/,
    /^(index|indexlevel0|unnamed0|)$/,
  ],
  symbol: [/^(symbol|tradingsymbol|ticker|tckrsymb|pair|instrument|coinid)$/],
  open: [/^(open|openprice|priceopen|opening|opnpric|o)$/],
  high: [/^(high|highprice|pricehigh|hghpric|h)$/],
  low: [/^(low|lowprice|pricelow|lwpric|l)$/],
  close: [
    /^(close|closeprice|priceclose|closelast|closing|clspric|c)$/,
    /^(price|last|lastprice|ltp)$/,
    ADJUSTED_CLOSE,
  ],
  volume: [
    /^(basevolume|volumebase|basevol|volumefrom)$/,
    /^tickvol(ume)?$/,
    /^(volume|vol|v|sharestraded|tottrdqty|ttltrdqnty|ttltradgvol|totaltradedquantity)$/,
  ],
};
type Field = keyof typeof NAMES;

const CLOCK_NAME = /^(time|hour)(ms|utc|gmt)?$|^t$/;

/** Drops a unit in brackets and Alpha Vantage's numbering: `Close (USD)`, `4. close`. */
const keyOf = (name: string) => columnKey(name.slice(0, 100).replace(/^\d[a-z]?\. | [([][^()[\]]*[)\]]$/g, ''));

const matches = (field: Field, key: string) => NAMES[field].some((pattern) => pattern.test(key));

/** A time's heading may hold a zone too. */
function headingKey(name: string): string {
  const withoutZone = keyOf(readTimeHeading(name).name);
  return withoutZone !== '' && (matches('time', withoutZone) || CLOCK_NAME.test(withoutZone))
    ? withoutZone
    : keyOf(name);
}

export function isNamed(field: Field, name: string): boolean {
  const key = field === 'time' ? headingKey(name) : keyOf(name);
  return (
    matches(field, inEnglish(key) ?? key) || (field === 'close' && /^(bid|ask)(close|c)?$|^close(bid|ask)$/.test(key))
  );
}

export const isPriceName = (name: string) =>
  namesQuote(keyOf(name)) ||
  (['open', 'high', 'low', 'close', 'volume'] as const).some((field) => isNamed(field, name));

/** An English header may hold a word such as `data` by chance, so there a translation only fills a field that it lacks. */
function translated(keys: string[]): string[] {
  const named = (Object.keys(NAMES) as Field[]).filter((field) =>
    keys.some((key) => key !== '' && matches(field, key)),
  );
  const isTaken = (english: string) => named.includes('close') && named.some((field) => matches(field, english));
  return keys.map((key) => {
    const english = inEnglish(key);
    return english && !isTaken(english) ? english : key;
  });
}

interface Column extends ColumnName {
  key: string;
  index: number;
}

function find(field: Field, columns: Column[]): Column | undefined {
  for (const pattern of NAMES[field]) {
    const [first, second] = columns.filter(({ key }) => pattern.test(key));
    if (first && second && field !== 'time' && field !== 'symbol') {
      const both = `${quote(first.name, 40)} and ${quote(second.name, 40)}`;
      throw invalidInput(`The columns ${both} could both be the ${field}. Remove or rename one.`);
    }
    if (first) return first;
  }
  return undefined;
}

/** CryptoDataDownload has `Volume BTC` before the volume in the quote currency, which it may call just `volume`. */
function findVolume(columns: Column[]): Column | undefined {
  const first = columns.find(({ name }) => /^volume($|[ _](?!ma$|usd|quote)[a-z\d]{2,10}$)/i.test(name));
  return first && first.key !== 'volume' ? first : find('volume', columns);
}

/** Quotes nothing, because a file that is not a table may be a key or a token. */
export function notCandles() {
  const advice = 'Give rows under the headings time, open, high, low, close, volume.';
  return invalidInput(`The data is not a table of times and prices. ${advice}`);
}

/** A heading that could not be decoded may be the very one that is missing. */
export function refuseGarbledNames(names: string[]): void {
  const garbled = names.find((name) => name.includes('\uFFFD'));
  if (garbled) throw invalidInput(`The heading ${quote(garbled, 40)} is not UTF-8 text. Save the file as UTF-8.`);
}

function missing(what: string, columns: Column[], isTable: boolean) {
  if (!isTable) return notCandles();
  refuseGarbledNames(columns.map(({ name }) => name));
  const found = quote(columns.map(({ name }) => name).join(', '), 200);
  return invalidInput(`No column holds the ${what}: found ${found}. Name them time, open, high, low, close, volume.`);
}

function priceColumns(columns: Column[], symbol: string | undefined, isTable: boolean): PriceColumns {
  const [close, open, high, low] = (['close', 'open', 'high', 'low'] as const).map(
    (field) => find(field, columns)?.index,
  );
  const prices = chooseSides(columns, close === undefined ? undefined : { open, high, low, close });
  if (!prices) throw missing('close', columns, isTable);
  if (isTable && [prices.open, prices.high, prices.low].includes(undefined)) {
    refuseGarbledNames(columns.map(({ name }) => name));
  }
  const adjustedClose = columns.find(({ key }) => ADJUSTED_CLOSE.test(key))?.index;
  const quoteVolume = columns.findLast(({ name }) => QUOTE_VOLUME.test(columnKey(name)))?.index;
  const volume = findVolume(columns.filter(({ index }) => index !== quoteVolume))?.index;
  return { symbol, ...prices, volume, quoteVolume, adjustedClose };
}

/** `isTable` says that figures stand under the names, so that an error may quote them. */
export function namedLayout(names: readonly ColumnName[], isTable: boolean): Layout {
  if (names.length > MAX_FILE_COLUMNS) throw tooMany('columns', MAX_FILE_COLUMNS);
  const keys = translated(names.map(({ name }) => headingKey(name)));
  const columns = names.map((column, index) => ({ ...column, index, key: keys[index] ?? '' }));
  // Only the first column is an index when it has no name.
  const time = find(
    'time',
    columns.filter(({ name, key, index }) => key !== '' || (index === 0 && name === '')),
  );
  if (!time) throw missing('time', columns, isTable);
  const date = columns.find(({ key }) => NAMES.time[3]?.test(key));
  // Beside a date, even `timestamp` may hold only the time of day.
  const clock =
    time === date
      ? columns.find(({ key }) => CLOCK_NAME.test(key))
      : date && time.key === 'timestamp'
        ? time
        : undefined;
  const symbols = [...new Set(columns.flatMap(({ name, symbol }) => (symbol && isPriceName(name) ? symbol : [])))];
  const columnsOf = (wanted: string) => columns.filter(({ symbol }) => symbol === wanted);
  return {
    time: (clock && date ? date : time).index,
    clock: clock?.index,
    zone: (clock ? [clock, date] : [time]).map((column) => column && readTimeHeading(column.name).zone).find(Boolean),
    zoneColumn: columns.find(({ key }) => /^(timezone|tz)$/.test(key))?.index,
    symbol: find('symbol', columns)?.index,
    series: columns.find(({ key }) => /^(series|sctysrs)$/.test(key))?.index,
    prices:
      symbols.length > 0
        ? symbols.map((one) => priceColumns(columnsOf(one), one, isTable))
        : [priceColumns(columns, undefined, isTable)],
    width: names.length,
  };
}

export const isClock = (cell: unknown) => /^\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?$/i.test(String(cell).trim());

/** Digits in a date's or an epoch's pattern, after the names of a weekday and a month at most. */
const TIME_START =
  /^(?:[a-z]{3,9}[,. -]+){0,2}(?:-?[\d.,' ]+(?:e\+?\d+)?$|\d{8}[t ]|\d{1,4}(?:st|nd|rd|th)?[-/., ]+(?:\d{1,4}|[a-z]{3,9})(?:$|[-/., ]))/i;

export const holdsFigure = (cell: unknown) => typeof cell === 'number' || (typeof cell === 'string' && isFigure(cell));

/** Whether a row starts like a candle. Without a header, only such a row shows that the data is a table. */
export function isPriceRow(row: unknown): boolean {
  if (!Array.isArray(row) || typeof row[0] === 'object') return false;
  return TIME_START.test(String(row[0]).trim().slice(0, 60)) && row.slice(1, 6).some(holdsFigure);
}

/** The order that ccxt, freqtrade, Binance, Bitget and MetaTrader share, or a time and a price. */
export function positionalLayout(firstRow: readonly unknown[]): Layout {
  const clock = typeof firstRow[1] === 'string' && isClock(firstRow[1]) ? 1 : undefined;
  const first = (clock ?? 0) + 1;
  const width = firstRow.length;
  const figures = firstRow.findLastIndex((cell) => cell !== '') + 1 - first;
  if (figures !== 1 && figures < 4) {
    throw invalidInput(`Rows of ${width} values need a header that names them, such as time, close, volume.`);
  }
  const volume = figures > 4 ? first + 4 : undefined;
  const prices =
    figures === 1 ? { close: first } : { open: first, high: first + 1, low: first + 2, close: first + 3, volume };
  return { time: 0, clock, prices: [prices], width, positional: true };
}
