import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { type Listing, type Part, wholeListing } from '@marketglass/markets/listing';
import type { Order, OrderFilter } from '@marketglass/markets/model/order';
import { z } from 'zod';
import { isFutures } from '../categories.ts';
import { listOf } from '../fields.ts';
import { futuresOrder, futuresPlanOrder, openSpotOrder, spotTriggerOrder } from './classic-orders.ts';
import { barePage, futuresPage, type Page, pagedPart, pageMark, unifiedPage } from './pages.ts';
import { readAccount, type Scope } from './scopes.ts';
import { accountEndpoint, type Session } from './session.ts';
import { STRATEGY_NAMES, strategyRow, toStrategyOrder } from './strategy-orders.ts';
import { unifiedOrder } from './unified-orders.ts';

const spotOrders = accountEndpoint('v2/spot/trade/unfilled-orders', 20, barePage(openSpotOrder));
const spotTriggers = accountEndpoint(
  'v2/spot/trade/current-plan-order',
  20,
  z
    .object({ orderList: listOf(spotTriggerOrder), idLessThan: pageMark, nextFlag: z.boolean().nullish() })
    .transform((data): Page<Order> => ({ items: data.orderList, next: data.idLessThan, hasMore: data.nextFlag })),
);
const futuresOrders = accountEndpoint('v2/mix/order/orders-pending', 10, futuresPage(futuresOrder));
const futuresPlans = accountEndpoint('v2/mix/order/orders-plan-pending', 10, futuresPage(futuresPlanOrder));
const unifiedOrders = accountEndpoint('v3/trade/unfilled-orders', 20, unifiedPage(unifiedOrder));
const unifiedStrategies = accountEndpoint(
  'v3/trade/unfilled-strategy-orders',
  20,
  // The documentation's example is a bare list, and its table of fields a list under a key.
  z.union([z.array(strategyRow), z.object({ list: listOf(strategyRow) }).transform((data) => data.list)]),
);

export const OPEN_ORDER_ENDPOINTS = [
  spotOrders,
  spotTriggers,
  futuresOrders,
  futuresPlans,
  unifiedOrders,
  unifiedStrategies,
];

export const orderKey = ({ id, market }: Order) => `${id} ${market}`;

function partsOf(session: Session, scope: Scope): Part<Order>[] {
  const { mode, category, symbol } = scope;
  const paged = (name: string, endpoint: Endpoint<Page<Order>>, query: Params = {}) =>
    pagedPart(session, scope, { name, endpoint, queries: [{ symbol, ...query }], timeOf: (order) => order.createdAt });
  if (mode === 'unified') {
    const strategies = Object.entries(STRATEGY_NAMES).map(([type, name]) => ({
      name,
      async load() {
        const { data, asOf } = await session.read(unifiedStrategies, { category, type });
        const holdMode = data.length > 0 && isFutures(category) ? await session.holdMode() : null;
        return wholeListing(
          data.map((row) => toStrategyOrder(row, type, holdMode)),
          asOf,
        );
      },
    }));
    return [paged('orders', unifiedOrders), ...strategies];
  }
  if (category === 'SPOT') {
    return [
      paged('orders', spotOrders),
      paged('TP/SL orders', spotOrders, { tpslType: 'tpsl' }),
      paged('trigger orders', spotTriggers),
    ];
  }
  return [
    // Whether these come without being asked for is unconfirmed. They stand first since, of two copies, theirs is later.
    paged('partly filled orders', futuresOrders, { status: 'partially_filled' }),
    paged('orders', futuresOrders),
    paged('trigger orders', futuresPlans, { planType: 'normal_plan' }),
    paged('trailing orders', futuresPlans, { planType: 'track_plan' }),
    paged('TP/SL orders', futuresPlans, { planType: 'profit_loss' }),
  ];
}

export function readOpenOrders(session: Session, filter: OrderFilter): Promise<Listing<Order>> {
  return readAccount(session, filter, { parts: (scope) => partsOf(session, scope), keyOf: orderKey });
}
