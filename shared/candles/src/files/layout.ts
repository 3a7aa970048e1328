import { columnKey } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MAX_FILE_COLUMNS, tooMany } from './limits.ts';
import { namesZone } from './zone.ts';

/** Where one symbol's figures stand in a row. */
export interface PriceColumns {
  symbol?: string;
  open?: number;
  high?: number;
  low?: number;
  close: number;
  volume?: number;
}

export interface Layout {
  time: number;
  /** The time of day, where it has a column apart from the date. */
  clock?: number;
  /** The time column's name, where that names a zone. */
  zoneHeading?: string;
  symbol?: number;
  prices: PriceColumns[];
  width: number;
  /** No header named the columns, so their order is assumed. */
  positional?: boolean;
  hasAdjustedClose?: boolean;
}

/** Rows of any origin, with what their columns mean. */
export interface Table {
  layout: Layout;
  /** Visits each row until `visit` returns true. */
  some(visit: (cells: readonly unknown[], number: number) => boolean): boolean;
  symbol?: string;
  separator?: string;
  /** CoinGecko's two replies, whose times need care. */
  origin?: 'coingecko_ohlc' | 'coingecko_prices';
}

export interface ColumnName {
  name: string;
  /** The second level of a yfinance header. */
  symbol?: string;
}

/** Names in order of preference. */
const NAMES = {
  time: [
    /^(opentime|timeopen|starttime|opentimestamp)(ms|utc)?$/,
    /^(unix|epoch)(time|timestamp)?(ms|s)?$|^(timestamp|ts)(ms|s|utc)?$/,
    /^(datetime|dateandtime|gmttime|localtime|snappedat)(utc|gmt)?$/,
    /^(date|tradedate|day)(utc|gmt)?$/,
    /^time(ms|utc|gmt)?$|^t$/,
    /^(index|unnamed0|)$/,
  ],
  symbol: [/^(symbol|ticker|pair|instrument|coinid)$/],
  open: [/^(open|openprice|priceopen|opening|o)$/],
  high: [/^(high|highprice|pricehigh|h)$/],
  low: [/^(low|lowprice|pricelow|l)$/],
  close: [/^(close|closeprice|priceclose|closelast|closing|c)$/, /^(price|last|lastprice|ltp)$/, /^adj(usted)?close$/],
  volume: [/^(basevolume|volumebase|basevol|volumefrom)$/, /^tickvol(ume)?$/, /^(volume|vol|v|sharestraded)$/],
};
type Field = keyof typeof NAMES;

const CLOCK_NAME = /^(time|hour)(ms|utc|gmt)?$|^t$/;

/** Drops a unit in brackets and Alpha Vantage's numbering: `Close (USD)`, `4. close`. */
const keyOf = (name: string) => columnKey(name.slice(0, 100).replace(/^\d[a-z]?\. | [([][^()[\]]*[)\]]$/g, ''));

export const isNamed = (field: Field, name: string) => NAMES[field].some((pattern) => pattern.test(keyOf(name)));
export const isPriceName = (name: string) =>
  (['open', 'high', 'low', 'close', 'volume'] as const).some((field) => isNamed(field, name));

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

function missing(what: string, columns: Column[]) {
  const found = quote(columns.map(({ name }) => name).join(', '), 200);
  return invalidInput(`No column holds the ${what}: found ${found}. Name them time, open, high, low, close, volume.`);
}

function priceColumns(columns: Column[], symbol: string | undefined): PriceColumns {
  const close = find('close', columns)?.index;
  if (close === undefined) throw missing('close', columns);
  const [open, high, low] = (['open', 'high', 'low'] as const).map((field) => find(field, columns)?.index);
  return { symbol, open, high, low, close, volume: findVolume(columns)?.index };
}

export function namedLayout(names: readonly ColumnName[]): Layout {
  if (names.length > MAX_FILE_COLUMNS) throw tooMany('columns', MAX_FILE_COLUMNS);
  const columns = names.map((column, index) => ({ ...column, index, key: keyOf(column.name) }));
  // Only the first column is an index when it has no name.
  const time = find(
    'time',
    columns.filter(({ name, key, index }) => key !== '' || (index === 0 && name === '')),
  );
  if (!time) throw missing('time', columns);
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
    zoneHeading: [time, clock].find((column) => column && namesZone(column.name))?.name,
    symbol: find('symbol', columns)?.index,
    prices:
      symbols.length > 0 ? symbols.map((one) => priceColumns(columnsOf(one), one)) : [priceColumns(columns, undefined)],
    width: names.length,
    hasAdjustedClose: columns.some(({ key }) => key === 'close') && columns.some(({ key }) => key === 'adjclose'),
  };
}

export const isClock = (cell: unknown) => /^\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?$/i.test(String(cell).trim());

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
