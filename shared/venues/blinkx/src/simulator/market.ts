import { DAY, parseTime } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import { type SimulatedAsset, simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { INTERVALS } from '../candles.ts';
import { calendar, formatIst, IST, sessionOn } from '../market-hours.ts';

export class InputException extends Error {}

function listed(code: string, symbol: string, name: string, typicalPrice: number) {
  const asset: SimulatedAsset = {
    name,
    typicalPrice,
    priceDecimals: 1,
    dailyMove: 0.012,
    hourlyVolume: symbol ? 9e5 : 0,
  };
  return { code, symbol, name, asset, token: code === '-1' ? '256265' : String(Number(code) * 256 + 1) };
}

/** As on the live list, shares carry their series and an index has no symbol. */
const LISTED = [
  listed('-1', '', 'NIFTY 50', 26_000),
  listed('2885', 'RELIANCE-EQ', 'RELIANCE INDUSTRIES', 1400),
  listed('1594', 'INFY-EQ', 'INFOSYS', 1500),
  listed('3045', 'SBIN-EQ', 'STATE BANK OF INDIA', 820),
  listed('11536', 'TCS-EQ', 'TATA CONSULTANCY SERVICES', 3200),
];

const HEADER =
  'instrument_token, exchange_token, tradingsymbol, name, last_price, expiry, strike, tick_size, lot_size, instrument_type, segment, exchange';
const HOLIDAY = /-(01-26|08-15|10-02) /;

export function instrumentList(exchange: string): string {
  const rows = LISTED.map(({ token, code, symbol, name }) => {
    const shown = exchange === 'NSE' ? symbol : symbol.replace('-EQ', '');
    return [token, code, shown, name, 0, '', '', 0.1, 1, 'EQ', symbol ? exchange : 'INDICES', exchange].join();
  });
  return [HEADER, ...rows].join('\n');
}

const find = (spelling: string) => LISTED.find(({ symbol, name }) => (symbol.replace('-EQ', '') || name) === spelling);

export function priceOf(symbol: string, time = Date.now()): number {
  const asset = find(symbol)?.asset;
  return asset ? simulatedPrice(asset, time) : 0;
}

/** An unknown spelling is left out of the reply, as Kite does. Prices move at all hours, so that a demo always has a feed. */
export function quotes(query: URLSearchParams) {
  const now = Date.now();
  const entries = query.getAll('i').flatMap((spelling) => {
    const asset = find(spelling.slice('NSE:'.length))?.asset;
    if (!asset) return [];
    const [, open, high, low, last_price, volume] = simulatedCandle(asset, now - DAY / 4, now);
    const level = (step: number) => [{ price: Number((last_price + step).toFixed(1)) }];
    const ohlc = { open, high, low, close: simulatedPrice(asset, now - DAY) };
    const depth = { buy: level(-0.1), sell: level(0.1) };
    return [[spelling, { last_price, timestamp: formatIst(now), volume: Math.round(volume), ohlc, depth }]];
  });
  return Object.fromEntries(entries);
}

export function candles(token: string, name: string, query: URLSearchParams) {
  const asset = LISTED.find((one) => one.token === token)?.asset;
  const interval = INTERVALS.find((one) => one.interval === name);
  if (!asset || !interval) throw new InputException('invalid token or interval');
  const from = parseTime(query.get('from') ?? '', IST);
  const to = parseTime(query.get('to') ?? '', IST);
  if (to - from > interval.days * DAY) throw new InputException(`interval exceeds max limit: ${interval.days} days`);
  const opens = [...new Grid(timeframeOf(interval.ms), calendar).opens(from, Math.min(to + 1, Date.now()))];
  const rows = opens.flatMap((time) => {
    const session = sessionOn(time);
    const start = Math.max(time, session.open);
    const end = Math.min(time + interval.ms, session.close, Date.now());
    if (start >= end || HOLIDAY.test(formatIst(time))) return [];
    const [, open, high, low, close, volume] = simulatedCandle(asset, start, end);
    return [[`${formatIst(time).replace(' ', 'T')}+0530`, open, high, low, close, Math.round(volume)]];
  });
  return { candles: rows };
}
