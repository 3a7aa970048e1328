import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { numberIn, type SimulatedRoutes, simulatedPayments } from '@marketglass/markets/simulation/series';
import { refusal } from './candle-routes.ts';
import { POSITIONS, today } from './holdings.ts';

const HISTORY_DAYS = 45;
const TRADE_SIZE = 0.05;
const text = (amount: number) => amount.toFixed(8);

/** The start of each past day, oldest first. */
const pastDays = () => Array.from({ length: HISTORY_DAYS }, (_, index) => today() - (HISTORY_DAYS - index) * DAY);

/** Each day, a BTCUSDT long is opened at 09:00 and closed at 15:00. */
function futuresFills() {
  return pastDays().flatMap((day) => {
    const entry = simulatedPrice(COINS.BTC, day + 9 * HOUR);
    return [9, 15].map((hour) => {
      const time = day + hour * HOUR;
      const price = simulatedPrice(COINS.BTC, time);
      return {
        symbol: 'BTCUSDT',
        id: time / HOUR,
        orderId: 7e6 + time / HOUR,
        side: hour === 9 ? 'BUY' : 'SELL',
        price: String(price),
        qty: String(TRADE_SIZE),
        realizedPnl: text(TRADE_SIZE * (price - entry)),
        commission: text(TRADE_SIZE * price * 0.0005),
        commissionAsset: 'USDT',
        positionSide: 'BOTH',
        time,
      };
    });
  });
}

function income() {
  const row = (symbol: string, incomeType: string, amount: number, time: number, tradeId = '') => {
    return { symbol, incomeType, income: text(amount), asset: 'USDT', time, tranId: String(time / HOUR), tradeId };
  };
  const ofFills = futuresFills().flatMap(({ symbol, id, time, commission, realizedPnl }) => [
    row(symbol, 'COMMISSION', -Number(commission), time, String(id)),
    row(symbol, 'REALIZED_PNL', Number(realizedPnl), time, String(id)),
  ]);
  const funding = POSITIONS.flatMap(({ asset, amount }) =>
    simulatedPayments(asset, today() - 2 * DAY).map(({ time, rate }) =>
      row(`${asset.name}USDT`, 'FUNDING_FEE', -amount * rate * simulatedPrice(asset, time), time),
    ),
  );
  const rows = [...ofFills, ...funding, row('', 'TRANSFER', 1500, today() - 18 * DAY)];
  return rows.filter((each) => Number(each.income) !== 0).sort((a, b) => a.time - b.time);
}

/** A small purchase of BTC every fifth day. */
function spotFills() {
  return pastDays()
    .filter((day) => (day / DAY) % 5 === 0)
    .map((day) => {
      const price = simulatedPrice(COINS.BTC, day);
      const terms = { price: String(price), qty: '0.002', quoteQty: text(0.002 * price), time: day, isBuyer: true };
      const fee = { commission: '0.00000200', commissionAsset: 'BTC' };
      return { symbol: 'BTCUSDT', id: day / DAY, orderId: 3e6 + day / DAY, ...terms, ...fee };
    });
}

const deposits = () => [{ id: '3301', amount: '2500', coin: 'USDT', status: 1, insertTime: today() - 19 * DAY }];

function withdrawals() {
  const applyTime = isoTime(today() - 6 * DAY)
    .slice(0, 19)
    .replace('T', ' ');
  return [{ id: 'c41e07', amount: '599', transactionFee: '1', coin: 'USDT', status: 6, applyTime }];
}

interface PagingRules<Row> {
  maxSpan: number;
  timeOf(row: Row): number;
  /** Set for a route that needs a symbol. */
  symbolOf?(row: Row): string;
}

/** Serves rows oldest first, with both ends of the range included. */
function paged<Row>(rows: () => Row[], { maxSpan, timeOf, symbolOf }: PagingRules<NoInfer<Row>>) {
  return (query: URLSearchParams) => {
    if (symbolOf && !query.has('symbol')) return refusal(-1102, "Mandatory parameter 'symbol' was not sent.");
    const isById = query.has('fromId');
    const end = numberIn(query, 'endTime', Date.now());
    const start = isById ? 0 : numberIn(query, 'startTime', end - Math.min(maxSpan, 7 * DAY));
    if (!isById && end - start > maxSpan) return refusal(-1127, 'The time between startTime and endTime is too long.');
    const limit = Math.min(1000, numberIn(query, 'limit', 100));
    const offset = numberIn(query, 'offset', (numberIn(query, 'page', 1) - 1) * limit);
    const fits = (row: Row) =>
      timeOf(row) >= start && timeOf(row) <= end && (!symbolOf || symbolOf(row) === query.get('symbol'));
    return Response.json(
      rows()
        .filter(fits)
        .slice(offset, offset + limit),
    );
  };
}

const timeOf = ({ time }: { time: number }) => time;
const symbolOf = ({ symbol }: { symbol: string }) => symbol;

export const HISTORY_ROUTES: SimulatedRoutes = {
  '/api/v3/myTrades': paged(spotFills, { maxSpan: DAY, timeOf, symbolOf }),
  '/fapi/v1/userTrades': paged(futuresFills, { maxSpan: 7 * DAY, timeOf, symbolOf }),
  '/fapi/v1/income': paged(income, { maxSpan: Infinity, timeOf }),
  '/dapi/v1/userTrades': paged(() => [], { maxSpan: 7 * DAY, timeOf, symbolOf }),
  '/dapi/v1/income': paged(() => [], { maxSpan: 365 * DAY, timeOf }),
  '/sapi/v1/capital/deposit/hisrec': paged(deposits, { maxSpan: 90 * DAY, timeOf: (row) => row.insertTime }),
  '/sapi/v1/capital/withdraw/history': paged(withdrawals, {
    maxSpan: 90 * DAY,
    timeOf: (row) => Date.parse(`${row.applyTime}Z`),
  }),
};
