import { openOrdersTool } from '@marketglass/tools/open-orders';
import { OPEN_ORDER_ENDPOINTS } from '@marketglass/venue-bitget/account/open-orders';
import { SESSION_ROUTES } from '@marketglass/venue-bitget/account/session';

export const getOpenOrders = openOrdersTool({
  name: 'bitget_get_open_orders',
  description:
    'Your open spot and futures orders, with trigger, trailing, TP/SL, OCO, iceberg and TWAP orders. side is the direction of the trade ' +
    "itself. BTCUSDT means spot and perpetual. Not listed: bots' orders, and a classic account's margin, OCO, iceberg, TWAP and spot trailing orders.",
  routes: [...SESSION_ROUTES, ...OPEN_ORDER_ENDPOINTS],
});
