import { DAY } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { BTC_CONTRACTS } from './history.ts';
import { idAt, page, refusal, rounded, success } from './wire.ts';

/** The short position, in inverse contracts of 10 USD. */
const ETH_CONTRACTS = 250;
const SAVED_USDT = 1003.2;

const BTC_SWAP = { instType: 'SWAP', instId: 'BTC-USDT-SWAP' };
const ETH_SWAP = { instType: 'SWAP', instId: 'ETH-USD-SWAP' };

const priceNear = (coin: SimulatedAsset, time: number, factor: number) =>
  rounded(simulatedPrice(coin, time) * factor, coin.priceDecimals);

function positionsOf(today: number) {
  const prices = (coin: SimulatedAsset, entry: number, liquidation: number) => ({
    avgPx: priceNear(coin, today, entry),
    markPx: simulatedPrice(coin, Date.now()),
    liqPx: priceNear(coin, today, liquidation),
  });
  const btc = prices(COINS.BTC, 0.97, 0.52);
  const eth = prices(COINS.ETH, 1.02, 1.9);
  const btcProfit = rounded(BTC_CONTRACTS * 0.01 * (btc.markPx - btc.avgPx));
  const ethProfit = rounded(ETH_CONTRACTS * 10 * (1 / eth.markPx - 1 / eth.avgPx));
  const net = { posSide: 'net', mgnMode: 'cross', posCcy: '', liab: '' };
  return [
    { ...BTC_SWAP, ...net, ...btc, pos: BTC_CONTRACTS, lever: 5, ccy: 'USDT', upl: btcProfit },
    { ...ETH_SWAP, ...net, ...eth, pos: -ETH_CONTRACTS, lever: 3, ccy: 'ETH', upl: ethProfit },
  ];
}

function tradingBalancesOf(today: number) {
  const balance = (ccy: string, cashBal: number, frozenBal: number) => {
    const upl = positionsOf(today).find((position) => position.ccy === ccy)?.upl ?? 0;
    const eq = rounded(cashBal + upl);
    return { ccy, cashBal, upl, eq, stgyEq: 0, frozenBal, availBal: rounded(cashBal - frozenBal) };
  };
  return [balance('USDT', 5200, 2750), balance('ETH', 0.4, 0.27), balance('SOL', 9, 4)];
}

function ordersOf(today: number) {
  const placed = (serial: number, side: string, sz: number) => {
    return { side, sz, state: 'live', posSide: 'net', tgtCcy: '', reduceOnly: 'false', cTime: today - serial * DAY };
  };
  const limit = (serial: number, side: string, sz: number, px: number) => {
    const unfilled = { accFillSz: 0, avgPx: '', fee: 0, clOrdId: '' };
    return { ...placed(serial, side, sz), ...unfilled, ordId: idAt(today - serial * DAY), ordType: 'limit', px };
  };
  const algo = (serial: number, ordType: string, side: string, sz: number) => {
    return {
      ...placed(serial, side, sz),
      algoId: idAt(today - serial * DAY),
      ordType,
      tdMode: 'cross',
      slTriggerPx: '',
      tpTriggerPx: '',
    };
  };
  const solPair = { instType: 'SPOT', instId: 'SOL-USDT', tdMode: 'cash' };
  const stopLoss = { slTriggerPx: priceNear(COINS.BTC, today, 0.88), slOrdPx: -1, reduceOnly: 'true' };
  const breakout = { triggerPx: priceNear(COINS.BTC, today, 1.12), ordPx: -1 };
  return {
    plain: [
      { ...limit(1, 'buy', 4, priceNear(COINS.BTC, today, 0.91)), ...BTC_SWAP, tdMode: 'cross' },
      { ...limit(2, 'buy', 100, priceNear(COINS.ETH, today, 0.86)), ...ETH_SWAP, tdMode: 'cross', reduceOnly: 'true' },
      { ...limit(3, 'sell', 4, priceNear(COINS.SOL, today, 1.2)), ...solPair },
    ],
    algo: [
      { ...algo(4, 'conditional', 'sell', BTC_CONTRACTS), ...BTC_SWAP, ...stopLoss },
      { ...algo(5, 'trigger', 'buy', 3), ...BTC_SWAP, ...breakout },
    ],
  };
}

export function accountRoutes(today: number): SimulatedRoutes {
  const { plain, algo } = ordersOf(today);
  const none = () => success([]);
  const funded = (ccy: string, bal: number) => ({ ccy, bal, availBal: bal, frozenBal: 0 });
  return {
    'account/config': () => success([{ acctLv: 2, posMode: 'net_mode', perm: 'read_only' }]),
    'account/balance': () => success([{ details: tradingBalancesOf(today) }]),
    'account/positions': () => success(positionsOf(today)),
    'asset/balances': () => success([funded('USDT', 249), funded('BTC', 0.015)]),
    'asset/asset-valuation': () => success([{ details: { classic: 0, earn: SAVED_USDT } }]),
    'finance/savings/balance': () => success([{ ccy: 'USDT', amt: SAVED_USDT }]),
    'finance/flexible-loan/loan-info': none,
    'trade/orders-pending': (query) => page(plain, query, ({ ordId }) => ordId),
    'trade/orders-algo-pending'(query) {
      const types = query.get('ordType')?.split(',');
      if (!types) return refusal('51000', 'Parameter ordType error', 400);
      const rows = algo.filter(({ ordType }) => types.includes(ordType));
      return page(rows, query, ({ algoId }) => algoId);
    },
    'sprd/orders-pending': none,
    'rfq/quotes': () => refusal('70006', 'Does not meet the minimum asset requirement.', 200),
    'tradingBot/grid/orders-algo-pending': none,
    'tradingBot/signal/orders-algo-pending': none,
    'tradingBot/recurring/orders-algo-pending': none,
    'tradingBot/dca/ongoing-list': none,
  };
}
