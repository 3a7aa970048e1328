import { multiply, subtract } from '@marketglass/core/decimal';
import { MINUTE } from '@marketglass/core/time';
import { BTSE_MARKETS, type DemoMarket, marketNamed, priceOf, quoteValue, sizeWorth, uuidOf } from './markets.ts';

interface Plan {
  market: DemoMarket;
  clientId: string;
  side: 'BUY' | 'SELL';
  /** The order's value in USDT. */
  value: number;
  /** The limit and the trigger, as multiples of the price. No limit makes a market order. */
  limit?: number;
  trigger?: number;
  filledShare?: number;
  /** Fields that replace the row's defaults. */
  fields?: Record<string, unknown>;
}

const STOP = 1001;
const TAKE_PROFIT = 1002;
const LADDER_STEPS = 10;

function sizeFields({ market, value, filledShare = 0 }: Plan) {
  const size = sizeWorth(market, value);
  const filled = filledShare && sizeWorth(market, value * filledShare);
  if (market.product === 'spot') {
    return {
      quote: 'USDT',
      requestId: 1,
      orderDetail: null,
      orderCurrency: 'base',
      originalOrderBaseSize: size,
      currentOrderBaseSize: size,
      remainingOrderBaseSize: subtract(size, filled),
      originalOrderQuoteSize: null,
      currentOrderQuoteSize: null,
      remainingOrderQuoteSize: null,
      totalFilledBaseSize: filled,
    };
  }
  return {
    contractSize: market.unit,
    stealth: 1,
    originalOrderSize: size,
    currentOrderSize: size,
    totalFilledSize: filled,
    remainingSize: size - filled,
    reduceOnly: false,
    closeOrder: false,
    triggerUseLastPrice: false,
    takeProfitOrder: null,
    stopLossOrder: null,
    positionMode: 'ONE_WAY',
    positionDirection: null,
    positionId: market.id,
  };
}

function orderRow(plan: Plan, timestamp: number, now: number) {
  const { market, clientId, side, limit, trigger, filledShare } = plan;
  const isSpot = market.product === 'spot';
  const price = limit ? priceOf(market, now, limit) : 0;
  const triggerPrice = trigger ? priceOf(market, now, trigger) : 0;
  const isStop = (side === 'SELL') === (trigger ?? 1) < 1;
  return {
    orderID: uuidOf(`${clientId} ${trigger}`),
    clOrderID: clientId,
    symbol: market.symbol,
    side,
    orderType: limit ? 76 : 77,
    price,
    avgFilledPrice: filledShare ? price : 0,
    orderValue: quoteValue(market, sizeWorth(market, plan.value), price || triggerPrice),
    timestamp,
    cancelDuration: 0,
    vendorName: null,
    botID: null,
    orderDetailType: null,
    orderState: 'STATUS_ACTIVE',
    timeInForce: 'GTC',
    triggerOrder: Boolean(trigger),
    // BTSE marks plain spot orders as triggered, and gives a spot trigger in US dollars beside the user's figure.
    triggered: isSpot && !trigger,
    triggerOrderType: trigger ? (isStop ? STOP : TAKE_PROFIT) : 0,
    triggerPrice: isSpot ? multiply(triggerPrice, 1.0004) : triggerPrice,
    triggerOriginalPrice: triggerPrice,
    triggerStopPrice: 0,
    triggerTrailingStopDeviation: 0,
    trailValue: 0,
    pegPriceMin: 0,
    pegPriceMax: 0,
    pegPriceDeviation: isSpot ? 0 : 1,
    ...sizeFields(plan),
    ...plan.fields,
  };
}

export type OrderRow = ReturnType<typeof orderRow>;

function handPlaced(): Plan[] {
  const btc = marketNamed('BTC-PERP');
  const eth = marketNamed('ETH-PERP');
  const sol = marketNamed('SOL-PERP');
  const spot = marketNamed('BTC-USDT');
  const reduce = { reduceOnly: true };
  const ethLong = { ...reduce, positionMode: 'HEDGE', positionDirection: 'LONG', positionId: `${eth.id}|LONG` };
  const inQuote = {
    orderCurrency: 'quote',
    originalOrderBaseSize: null,
    currentOrderBaseSize: null,
    remainingOrderBaseSize: null,
    originalOrderQuoteSize: 500,
    currentOrderQuoteSize: 500,
    remainingOrderQuoteSize: 500,
  };
  return [
    {
      market: btc,
      clientId: 'btc-protective-stop',
      side: 'SELL',
      value: 21_000,
      trigger: 0.95,
      fields: { ...reduce, remainingSize: 0 },
    },
    { market: btc, clientId: 'btc-first-target', side: 'SELL', value: 21_000, trigger: 1.12, fields: reduce },
    { market: spot, clientId: 'btc-dip-or-breakout', side: 'BUY', value: 2500, limit: 0.93 },
    { market: spot, clientId: 'btc-dip-or-breakout', side: 'BUY', value: 2500, limit: 1.062, trigger: 1.06 },
    { market: sol, clientId: 'sol-add-on-pullback', side: 'BUY', value: 3000, limit: 0.995, filledShare: 0.4 },
    {
      market: eth,
      clientId: 'eth-trail-half',
      side: 'SELL',
      value: 6200,
      trigger: 0.97,
      fields: { ...ethLong, trailValue: 90 },
    },
    {
      market: marketNamed('ETH-USDT'),
      clientId: 'eth-breakout',
      side: 'BUY',
      value: 500,
      trigger: 1.05,
      fields: inQuote,
    },
  ];
}

/** A bot's bids and offers around the price of each market. */
function ladder(market: DemoMarket): Plan[] {
  return Array.from({ length: LADDER_STEPS }, (_, step) => {
    const isBid = step % 2 === 0;
    const away = 0.015 * (1 + Math.floor(step / 2));
    const hedge = {
      positionMode: 'HEDGE',
      positionDirection: 'LONG',
      positionId: `${market.id}|LONG`,
      reduceOnly: !isBid,
    };
    return {
      market,
      clientId: `ladder-${market.symbol.toLowerCase()}-${String(step + 1).padStart(4, '0')}`,
      side: isBid ? 'BUY' : 'SELL',
      value: 200 + 50 * step,
      limit: isBid ? 1 - away : 1 + away,
      ...(market.symbol === 'ETH-PERP' && { fields: hedge }),
    };
  });
}

export function openOrders(now: number): OrderRow[] {
  const plans = [...handPlaced(), ...BTSE_MARKETS.flatMap(ladder)];
  return plans.map((plan, index) => orderRow(plan, now - (plans.length - index) * (17 * MINUTE + 137), now));
}
