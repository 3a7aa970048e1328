// One account, which the classic and the unified routes each describe in their own way.

import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { COIN_MARGINED } from '../categories.ts';
import { BITGET_MARKETS, type SimulatedBitgetMarket } from './markets.ts';

export type Plan = 'trigger' | 'trailing' | 'stop_loss' | 'take_profit' | 'oco' | 'iceberg' | 'twap';

export interface SimulatedOrder {
  orderId: string;
  symbol: string;
  category: string;
  /** The direction of the trade itself, not of the position. */
  side: 'buy' | 'sell';
  /** Whether it closes a position. */
  closes: boolean;
  plan?: Plan | undefined;
  status: 'live' | 'partially_filled' | 'filled' | 'cancelled';
  price: string;
  /** In USD on a coin-margined contract, as is `filled`. */
  size: string;
  filled: string;
  fee: number;
  feeCoin: string;
  time: number;
}

export const TODAY = Math.floor(Date.now() / DAY) * DAY;

function marketOf(category: string, symbol: string): SimulatedBitgetMarket {
  const market = BITGET_MARKETS.find((listed) => listed.category === category && listed.symbol === symbol);
  if (!market) throw new Error(`The simulated venue has no ${category} ${symbol}`);
  return market;
}

function priceOf({ asset }: SimulatedBitgetMarket, time: number, factor = 1): string {
  return (simulatedPrice(asset, time) * factor).toFixed(asset.priceDecimals);
}

type Terms = Pick<SimulatedOrder, 'side' | 'size'> & Partial<SimulatedOrder>;

function order(market: SimulatedBitgetMarket, time: number, factor: number, terms: Terms): SimulatedOrder {
  const { symbol, category } = market;
  const price = priceOf(market, time, factor);
  const filled = Number(terms.filled ?? 0);
  const isInUsd = category === COIN_MARGINED;
  const fee = Number(((isInUsd ? filled / Number(price) : filled * Number(price)) * 0.0002).toFixed(isInUsd ? 14 : 6));
  const feeCoin = isInUsd ? market.asset.name : market.quote;
  // Ids rise with time, and exceed 2^53 as real ones do.
  const identity = { orderId: `${time}000001`, symbol, category, time };
  return { ...identity, closes: false, status: 'live', filled: '0', price, fee, feeCoin, ...terms };
}

const BTC = marketOf('SPOT', 'BTCUSDT');
const ETH = marketOf('SPOT', 'ETHUSDT');
const BTC_PERP = marketOf('USDT-FUTURES', 'BTCUSDT');
const ETH_PERP = marketOf('USDT-FUTURES', 'ETHUSDT');
const COIN_PERP = marketOf('COIN-FUTURES', 'BTCUSD_CM');

const RESTING: [SimulatedBitgetMarket, factor: number, Terms][] = [
  [BTC, 0.93, { side: 'buy', size: '0.05' }],
  [ETH, 1.08, { side: 'sell', size: '2', filled: '0.5', status: 'partially_filled' }],
  [BTC, 0.85, { side: 'sell', size: '0.1', plan: 'stop_loss' }],
  [ETH, 1.1, { side: 'buy', size: '1', plan: 'trigger' }],
  [BTC_PERP, 0.95, { side: 'buy', size: '0.2', filled: '0.05', status: 'partially_filled' }],
  [BTC_PERP, 1.12, { side: 'sell', size: '0.1', closes: true }],
  [BTC_PERP, 0.9, { side: 'sell', size: '0', closes: true, plan: 'stop_loss' }],
  [ETH_PERP, 0.88, { side: 'buy', size: '3', closes: true, plan: 'take_profit' }],
  [ETH_PERP, 0.92, { side: 'sell', size: '1', plan: 'trigger' }],
  [BTC_PERP, 1.06, { side: 'sell', size: '0.1', closes: true, plan: 'trailing' }],
  [marketOf('USDC-FUTURES', 'BTCPERP'), 0.94, { side: 'buy', size: '0.02' }],
  [COIN_PERP, 1.15, { side: 'sell', size: '2500', closes: true }],
  [BTC_PERP, 1.2, { side: 'sell', size: '0.05', closes: true, plan: 'oco' }],
  [BTC_PERP, 0.91, { side: 'buy', size: '0.5', plan: 'iceberg' }],
  [ETH_PERP, 1, { side: 'sell', size: '4', plan: 'twap' }],
];

/** Newest first, as the venue lists them. */
export const OPEN_ORDERS = RESTING.map(([market, factor, terms], index) =>
  order(market, TODAY - (index + 1) * 47 * MINUTE, factor, terms),
);

/** The account has placed an order every five hours for 85 days. */
export const PAST_ORDERS = Array.from({ length: 408 }, (_, index) => {
  const market = index % 20 === 5 ? COIN_PERP : ([BTC, BTC_PERP, ETH_PERP][index % 3] ?? BTC);
  const size = market === COIN_PERP ? '1500' : market === ETH_PERP ? '0.8' : '0.02';
  const isFilled = index % 7 !== 6;
  const terms = { size, filled: isFilled ? size : '0', status: isFilled ? 'filled' : 'cancelled' } as const;
  const closes = index % 2 === 0;
  return order(market, TODAY - (10 + index * 5) * HOUR, 1, { ...terms, side: closes ? 'sell' : 'buy', closes });
});

/** Only a unified account can hold coin-margined contracts, or list OCO, iceberg and TWAP orders. */
export const isClassic = ({ category, plan }: { category: string; plan?: Plan | undefined }) =>
  category !== COIN_MARGINED && plan !== 'oco' && plan !== 'iceberg' && plan !== 'twap';

const HELD = [
  [BTC_PERP, 'long', 0.25, 'USDT'],
  [ETH_PERP, 'short', 3, 'USDT'],
  [COIN_PERP, 'long', 2500, 'BTC'],
] as const;

export function positions() {
  return HELD.map(([market, side, size, marginCoin]) => {
    const entry = priceOf(market, TODAY - 3 * DAY);
    const mark = priceOf(market, Date.now());
    const gainPerUnit = market === COIN_PERP ? 1 / Number(entry) - 1 / Number(mark) : Number(mark) - Number(entry);
    const liquidationPrice = priceOf(market, TODAY - 3 * DAY, side === 'long' ? 0.68 : 1.32);
    const row = { symbol: market.symbol, marginCoin, marginMode: 'crossed', total: String(size), leverage: '3' };
    const pnl = (gainPerUnit * size * (side === 'long' ? 1 : -1)).toFixed(8);
    const margin = ((market === COIN_PERP ? size / Number(entry) : size * Number(entry)) / 3).toFixed(8);
    return {
      category: market.category,
      side,
      entry,
      pnl,
      margin,
      openedAt: TODAY - 3 * DAY,
      row: { ...row, markPrice: mark, liquidationPrice },
    };
  });
}

export const positionSideOf = ({ side, closes }: SimulatedOrder) => ((side === 'buy') === closes ? 'short' : 'long');
