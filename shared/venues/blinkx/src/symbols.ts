import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { MarketKind } from '@marketglass/markets/model/market';

export const EXCHANGES = ['NSE', 'BSE', 'NFO', 'BFO', 'CDS', 'MCX'] as const;

/** The stream's names for two exchanges; that they are the same ones is unconfirmed. */
const STREAM_EXCHANGES = new Map([
  ['CDS', 'NCD'],
  ['MCX', 'MFO'],
]);
const CHART_SUFFIXES = new Map([
  ['NS', 'NSE'],
  ['BO', 'BSE'],
]);

/** NSE's series for shares besides -EQ. The rest are bonds, warrants and rights, which a bare name never means. */
const OTHER_SHARE_SERIES = /-(BE|BZ|SM|ST|SZ)$/;

/** A price key is a scrip code and an exchange, such as `2885_NSE`. The stream and `LTP_STORE` both use it. */
export const PRICE_KEY = /^-?\d{1,12}_(NSE|BSE|NFO|BFO|NCD|MFO)$/;
export const priceKey = (code: string, exchange: string) => `${code}_${STREAM_EXCHANGES.get(exchange) ?? exchange}`;

export const DEFAULT_EXCHANGE = 'NSE';
export const isScripCode = (name: string) => /^-?\d+$/.test(name);

export const withoutSeries = (symbol: string) => symbol.replace(/-EQ$/, '');

export interface ParsedSymbol {
  name: string;
  /** Undefined when the text names no exchange. */
  exchange: string | undefined;
}

function parseExchange(exchangeName: string): string {
  const exchange = EXCHANGES.find((known) =>
    [known, STREAM_EXCHANGES.get(known)].includes(CHART_SUFFIXES.get(exchangeName) ?? exchangeName),
  );
  if (exchange) return exchange;
  throw invalidInput(`${quote(exchangeName, 20)} is not an exchange. Use one of ${EXCHANGES.join(', ')}.`);
}

/** Reads `NSE:INFY`, `1594_NSE`, `INFY.NS`, or a bare symbol or code. `givenExchange` must agree with the text. */
export function parseSymbol(given: string, givenExchange?: string): ParsedSymbol {
  const text = given.trim().toUpperCase();
  const { name = text, exchangeName = givenExchange } =
    (
      /^(?<exchangeName>[A-Z]{3}): ?(?<name>.+)$/.exec(text) ??
      /^(?<name>.+)(?:_|\.)(?<exchangeName>NSE?|BSE|BO|[NBM]FO|NCD|CDS|MCX)$/.exec(text)
    )?.groups ?? {};
  const exchange = exchangeName && parseExchange(exchangeName);
  if (givenExchange && exchange !== parseExchange(givenExchange)) {
    throw invalidInput(`${quote(given, 40)} is on ${exchange}, but exchange is ${givenExchange}. Make them agree.`);
  }
  return { name, exchange };
}

/** Whether `symbol` is the share `name`, in a series other than -EQ or in none. */
export const isShareCalled = (symbol: string, name: string) => symbol.replace(OTHER_SHARE_SERIES, '') === name;

/** The symbol of a share without its series, whichever that is. */
export const shareName = (symbol: string) => withoutSeries(symbol).replace(OTHER_SHARE_SERIES, '');

/** NSE and BSE are the cash markets. The other exchanges list futures and options. */
export const kindOf = (exchange: string): MarketKind => (['NSE', 'BSE'].includes(exchange) ? 'spot' : 'futures');
