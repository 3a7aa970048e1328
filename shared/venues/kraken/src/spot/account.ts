import { groupBy } from '@marketglass/core/collections';
import { divide, subtract, sum, sumOrNull } from '@marketglass/core/decimal';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Session } from '../session.ts';
import { balances, keyInfo, orders, positions } from './api.ts';
import { readAssetCodes, readMarketsByName } from './markets.ts';
import type { OrderRow } from './replies.ts';

/** An order without leverage trades the coins held and leaves a margin position open, so it must not pass for its stop. */
const MARGIN_POSITION_ID = 'margin';

export async function readPermissions(session: Session) {
  const { permissions } = (await session.spot.read(keyInfo)).data;
  return {
    canTrade: permissions.includes('modify-trades') || permissions.includes('close-trades'),
    canWithdraw: permissions.includes('withdraw-funds'),
  };
}

/** One coin's Earn holdings of every kind make one row. What was drawn from a credit line is taken off the total. */
export async function readBalances(session: Session): Promise<Listing<Balance>> {
  const [answer, holdingOf] = await Promise.all([session.spot.read(balances), readAssetCodes(session)]);
  const rows = mapListing(listingOf(answer, 'Kraken', 'spot and Earn balances'), (row) => ({
    ...row,
    ...holdingOf(row.id),
  }));
  const items = [...groupBy(rows.items, ({ wallet, asset }) => `${wallet} ${asset}`).values()].map((group): Balance => {
    const [{ wallet, asset }] = group;
    const total = sum(group.map((row) => subtract(row.balance, row.credit_used ?? 0)));
    const locked = sumOrNull(group.map((row) => row.hold_trade));
    const available = wallet === 'spot' && locked !== null ? Math.max(0, subtract(total, locked)) : null;
    return { wallet, asset, total, available, locked, unrealizedPnl: null };
  });
  return { ...rows, items: items.filter(({ total, locked }) => total || locked) };
}

/** Kraken lists a margin position once for each trade that opened it, so the trades of one pair and side are summed. */
export async function readPositions(session: Session): Promise<Listing<Position>> {
  const [answer, markets] = await Promise.all([
    session.spot.read(positions, { docalcs: 'true' }),
    readMarketsByName(session),
  ]);
  const rows = listingOf(answer, 'Kraken', 'margin positions');
  const items = [...groupBy(rows.items, ({ pair, type }) => `${pair} ${type}`).values()].map((trades): Position => {
    const [{ pair, type }] = trades;
    const total = (field: 'vol' | 'vol_closed' | 'cost' | 'value' | 'margin' | 'net') =>
      sum(trades.map((trade) => trade[field]));
    // The cost and the value are those of the part that is still open.
    const quantity = subtract(total('vol'), total('vol_closed'));
    const leverage = divide(total('cost'), total('margin'));
    return {
      symbol: markets.get(pair)?.symbol ?? pair,
      market: 'spot',
      side: type === 'buy' ? 'long' : 'short',
      quantity,
      entryPrice: divide(total('cost'), quantity),
      markPrice: divide(total('value'), quantity),
      liquidationPrice: null,
      value: total('value'),
      unrealizedPnl: total('net'),
      leverage: leverage && Number(leverage.toFixed(2)),
      marginMode: 'cross',
      id: MARGIN_POSITION_ID,
      currency: markets.get(pair)?.quote ?? null,
    };
  });
  return { ...rows, items };
}

/** Margin positions are not in the balances. Each adds its profit so far, in its quote coin. */
export async function readMarginEquity(session: Session): Promise<Listing<WalletEquity>> {
  const open = await readPositions(session);
  let listing: Listing<WalletEquity> = { ...open, items: [] };
  for (const [asset, group] of groupBy(open.items, ({ currency }) => currency)) {
    const quantity = sum(group.map(({ unrealizedPnl }) => unrealizedPnl ?? 0));
    if (asset) listing.items.push({ wallet: 'margin', asset, quantity });
    else
      listing = withGap(listing, `The margin profit on ${group[0].symbol} is missing: Kraken does not list the pair.`);
  }
  return listing;
}

const ORDER_TYPES = {
  market: 'market',
  limit: 'limit',
  iceberg: 'limit',
  'stop-loss': 'stop_market',
  'stop-loss-limit': 'stop_limit',
  'take-profit': 'take_profit_market',
  'take-profit-limit': 'take_profit_limit',
  'trailing-stop': 'trailing_stop',
  'trailing-stop-limit': 'trailing_stop',
  'settle-position': 'settle_position',
};

/** An order with a trigger has that in `price` and its limit in `price2`. A trailing one has only offsets there. */
function pricesOf({ descr, stopprice, limitprice }: OrderRow): Pick<Order, 'price' | 'triggerPrice'> {
  const { ordertype, price, price2 } = descr;
  const hasLimit = ordertype.endsWith('-limit');
  if (ordertype.startsWith('trailing')) return { price: hasLimit ? limitprice : null, triggerPrice: stopprice };
  if (!/^(stop-loss|take-profit)/.test(ordertype)) return { price, triggerPrice: null };
  return { price: hasLimit ? price2 : null, triggerPrice: price ?? stopprice };
}

export async function readOrders(session: Session): Promise<Listing<Order>> {
  const [answer, markets] = await Promise.all([session.spot.read(orders), readMarketsByName(session)]);
  return mapListing(listingOf(answer, 'Kraken', 'spot orders'), (row): Order => {
    const { pair, type: side, ordertype, leverage, close } = row.descr;
    const isOnMargin = leverage !== null && leverage !== 'none';
    // On margin, a size of 0 means the whole position.
    const closesPosition = isOnMargin && row.vol === 0;
    const isSizedInQuote = row.oflags?.includes('viqc');
    return {
      ...blankOrder,
      ...pricesOf(row),
      ...(isSizedInQuote ? { quoteQuantity: row.vol } : { quantity: row.vol || null, filled: row.vol_exec }),
      id: row.id,
      clientId: row.cl_ord_id,
      symbol: markets.get(pair)?.symbol ?? pair,
      market: 'spot',
      side,
      type: wordFor(ORDER_TYPES, ordertype),
      status: row.vol_exec > 0 ? 'partially_filled' : 'open',
      averagePrice: row.vol_exec > 0 ? row.price : null,
      fee: row.fee,
      createdAt: row.opentm,
      reduceOnly: closesPosition || Boolean(row.reduce_only),
      closesPosition,
      positionId: isOnMargin ? MARGIN_POSITION_ID : 'cash',
      hasTriggered: /stopped|touched/.test(row.misc ?? ''),
      extra: { leverage: isOnMargin ? leverage : null, conditional_close: close },
    };
  });
}
