import { COIN_MARGINED } from '../categories.ts';
import { type Plan, positionSideOf, type positions, type SimulatedOrder } from './holdings.ts';
import { identityOf } from './order-pages.ts';

export type HoldMode = 'hedge_mode' | 'one_way_mode';

function baseRow(order: SimulatedOrder, holdMode: HoldMode) {
  const { category, side, time } = order;
  // In one-way mode `posSide` only mirrors `side`.
  const posSide = positionSideOf(holdMode === 'hedge_mode' ? order : { ...order, closes: false });
  return {
    ...identityOf(order),
    category,
    side,
    posSide: category === 'SPOT' ? '' : posSide,
    createdTime: `${time}`,
    updatedTime: `${time}`,
  };
}

const feeDetailOf = ({ fee, feeCoin }: SimulatedOrder) => [
  fee ? { feeCoin, fee: fee.toFixed(14) } : { feeCoin: null, fee: null },
];

/** On a coin-margined contract the size is the value already. */
const filledValueOf = ({ category, filled, price }: SimulatedOrder) =>
  category === COIN_MARGINED ? filled : (Number(filled) * Number(price)).toFixed(4);

const exitFields = (blank: '' | null) => ({
  tpTriggerBy: null,
  slTriggerBy: null,
  takeProfit: blank,
  stopLoss: blank,
  tpOrderType: null,
  slOrderType: null,
  tpLimitPrice: blank,
  slLimitPrice: blank,
});

export function orderRow(order: SimulatedOrder, holdMode: HoldMode) {
  const { price, size, filled, status, closes } = order;
  return {
    ...baseRow(order, holdMode),
    ...exitFields(null),
    holdMode,
    // In hedge mode even a closing order says NO.
    reduceOnly: closes && holdMode === 'one_way_mode' ? 'YES' : 'NO',
    orderType: 'limit',
    orderStatus: status,
    timeInForce: 'gtc',
    price,
    qty: size,
    amount: '0',
    cumExecQty: filled,
    cumExecValue: filledValueOf(order),
    avgPrice: filled === '0' ? '0' : price,
    feeDetail: feeDetailOf(order),
    cancelReason: '',
    execType: 'normal',
    stpMode: 'none',
  };
}

export function fillRow(order: SimulatedOrder, holdMode: HoldMode) {
  const hedgedSide = order.closes ? 'close' : 'open';
  return {
    ...baseRow(order, holdMode),
    execId: order.orderId,
    execPrice: order.price,
    execQty: order.filled,
    execValue: filledValueOf(order),
    feeDetail: feeDetailOf(order),
    tradeScope: 'maker',
    tradeSide: holdMode === 'hedge_mode' ? hedgedSide : `${order.side}_single`,
  };
}

const STRATEGIES: Record<Plan, (order: SimulatedOrder) => { type: string } & Record<string, unknown>> = {
  trigger: ({ price }) => ({
    type: 'trigger',
    triggerBy: 'market',
    triggerPrice: price,
    triggerOrderType: 'limit',
    triggerOrderPrice: price,
  }),
  stop_loss: ({ price }) => ({ type: 'tpsl', slTriggerBy: 'mark', stopLoss: price, slOrderType: 'market' }),
  take_profit: ({ price }) => ({ type: 'tpsl', tpTriggerBy: 'market', takeProfit: price, tpOrderType: 'market' }),
  trailing: ({ price }) => ({
    type: 'trailing_stop',
    trailingStopParams: [
      {
        activationPrice: price,
        activationType: 'mark',
        trailType: 'ratio',
        trailVariance: '1.5',
        preOrderType: 'market',
        preOrderPrice: '',
      },
    ],
  }),
  oco: ({ price }) => ({
    type: 'oco',
    ocoParams: [
      {
        ocoLimitPrice: price,
        ocoTriggerPrice: (Number(price) * 0.7).toFixed(0),
        ocoOrderType: 'market',
        ocoOrderPrice: '',
      },
    ],
  }),
  iceberg: ({ price, size }) => ({
    type: 'iceberg',
    icebergParams: [
      {
        splitMode: 'quantity',
        qtyPerOrder: `${Number(size) / 10}`,
        splitOrderNumbers: '',
        orderPreference: 'fixed_price',
        executionStrategy: '',
        fixedDistanceType: '',
        distance: '',
        fixedPrice: price,
        priceLimit: '',
      },
    ],
  }),
  twap: () => ({
    type: 'twap',
    twapParams: [
      {
        duration: '1440',
        interval: '60',
        orderType: 'market',
        limitOffsetType: '',
        limitOffsetPercentage: '',
        limitOffsetSpread: '',
        twapTriggerPrice: '',
        twapTerminationPrice: '',
      },
    ],
  }),
};

export const strategyOf = (order: SimulatedOrder) => order.plan && STRATEGIES[order.plan](order);

export function strategyRow(order: SimulatedOrder, holdMode: HoldMode) {
  return {
    ...baseRow(order, holdMode),
    ...exitFields(''),
    qty: order.size,
    status: 'pending',
    triggerBy: null,
    triggerPrice: '',
    triggerOrderType: null,
    triggerOrderPrice: '',
    ocoParams: null,
    trailingStopParams: null,
    icebergParams: null,
    twapParams: null,
    ...strategyOf(order),
  };
}

export function positionRow(position: ReturnType<typeof positions>[number], holdMode: HoldMode) {
  const { category, row, side, entry, pnl, margin, openedAt } = position;
  return {
    ...row,
    category,
    holdMode,
    posSide: side,
    positionStatus: 'normal',
    positionBalance: margin,
    available: row.total,
    frozen: '0',
    avgPrice: entry,
    breakEvenPrice: entry,
    unrealisedPnl: pnl,
    profitRate: (Number(pnl) / Number(margin)).toFixed(6),
    mmr: '0.005',
    curRealisedPnl: '0',
    totalFunding: '0',
    openFeeTotal: '0',
    closeFeeTotal: '0',
    createdTime: `${openedAt}`,
    updatedTime: `${openedAt}`,
  };
}
