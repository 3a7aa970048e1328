import { DAY, HOUR } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { numberIn, type SimulatedRoutes, simulatedPayments } from '@marketglass/markets/simulation/series';
import { idAt, page, refusal, rounded, success } from './wire.ts';

/** The long position that the account holds throughout, in contracts of 0.01 BTC. */
export const BTC_CONTRACTS = 12;

const TRADING_DAYS = 60;
const TAKER_FEE = 0.0005;
/** Each day the account buys and sells this many SOL contracts, of one coin each. */
const SOL_CONTRACTS = 15;

function solFill(ts: number, side: string, openedAt: number) {
  const fillPx = simulatedPrice(COINS.SOL, ts);
  return {
    instType: 'SWAP',
    instId: 'SOL-USDT-SWAP',
    billId: idAt(ts, 1),
    ordId: idAt(ts),
    side,
    posSide: 'net',
    fillPx,
    fillSz: SOL_CONTRACTS,
    fillPnl: rounded((fillPx - simulatedPrice(COINS.SOL, openedAt)) * SOL_CONTRACTS),
    fee: rounded(-fillPx * SOL_CONTRACTS * TAKER_FEE),
    feeCcy: 'USDT',
    fillTime: ts,
    ts,
  };
}

function bill(ts: number, [type, subType]: [number, number], instId: string, pnl: number, fee: number) {
  const amounts = { ccy: 'USDT', balChg: rounded(pnl + fee), posBalChg: 0, pnl, fee };
  return { ...amounts, billId: idAt(ts, type), type, subType, instType: 'SWAP', instId, ts };
}

function between<Row extends { ts: number }>(rows: Row[], query: URLSearchParams): Row[] {
  return rows.filter(({ ts }) => ts >= numberIn(query, 'begin', 0) && ts <= numberIn(query, 'end', Infinity));
}

export function historyRoutes(today: number): SimulatedRoutes {
  const fills = Array.from({ length: TRADING_DAYS }, (_, index) => today - (index + 1) * DAY + 9 * HOUR).flatMap(
    (openedAt) => [solFill(openedAt, 'buy', openedAt), solFill(openedAt + 6 * HOUR, 'sell', openedAt)],
  );
  const bills = [
    ...fills.map(({ ts, side, instId, fillPnl, fee }) => bill(ts, [2, side === 'buy' ? 1 : 2], instId, fillPnl, fee)),
    ...simulatedPayments(COINS.BTC, today - TRADING_DAYS * DAY).map(({ time, rate }) => {
      const received = rounded(-rate * BTC_CONTRACTS * 0.01 * simulatedPrice(COINS.BTC, time));
      return bill(time, [8, received < 0 ? 173 : 174], 'BTC-USDT-SWAP', received, 0);
    }),
  ];
  const fundingBills = [
    { type: 1, balChg: 3000, ts: today - 70 * DAY },
    { type: 1, balChg: 1500, ts: today - 19 * DAY },
    { type: 75, balChg: -1000, ts: today - 18 * DAY },
    { type: 2, balChg: -251, ts: today - 6 * DAY },
  ].map((row) => ({ ...row, billId: idAt(row.ts), ccy: 'USDT' }));
  const recentBills = fundingBills.filter(({ ts }) => ts > today - 30 * DAY);
  return {
    'trade/fills-history'(query) {
      const instType = query.get('instType');
      if (!instType) return refusal('50014', 'Parameter instType can not be empty', 400);
      return instType === 'SWAP' ? page(between(fills, query), query, ({ billId }) => billId) : success([]);
    },
    'account/bills-archive': (query) => page(between(bills, query), query, ({ billId }) => billId),
    'asset/bills': (query) => page(recentBills, query, ({ ts }) => ts),
    'asset/bills-history': (query) => page(fundingBills, query, ({ ts }) => ts),
  };
}
