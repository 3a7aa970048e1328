import type { Runtime } from '@marketglass/core/runtime';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Listing } from '@marketglass/markets/listing';
import type { HistoryFilter } from '@marketglass/markets/model/fill';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { bitgetApi } from '../api.ts';
import { BALANCE_ENDPOINTS, readBalances } from './balances.ts';
import { FILL_ENDPOINTS, ORDER_HISTORY_ENDPOINTS, readFills, readOrderHistory } from './history.ts';
import { OPEN_ORDER_ENDPOINTS, readOpenOrders } from './open-orders.ts';
import { POSITION_ENDPOINTS, readPositions } from './positions.ts';
import { MODE_ENDPOINTS, Session } from './session.ts';

export const KEY_VARIABLES = ['BITGET_API_KEY', 'BITGET_SECRET_KEY', 'BITGET_PASSPHRASE'] as const;
export const DEMO_TRADING_VARIABLE = 'BITGET_DEMO_TRADING';

const DEMO_TRADING_NOTE = "This is Bitget's demo-trading account, not real money.";

/** All that a key is ever sent to. */
export const accountApi = bitgetApi([
  ...MODE_ENDPOINTS,
  ...OPEN_ORDER_ENDPOINTS,
  ...ORDER_HISTORY_ENDPOINTS,
  ...FILL_ENDPOINTS,
  ...Object.values(POSITION_ENDPOINTS),
  ...BALANCE_ENDPOINTS,
]);

export function account(runtime: Runtime) {
  const isDemoTrading = () => runtime.settings.flag(DEMO_TRADING_VARIABLE);
  let current: { identity: string; session: Session } | undefined;

  /** Keys kept in files are read for every call, so that replacing one needs no restart. */
  function session(): Session {
    const [apiKey, secret, password] = runtime.settings.requireSecrets(...KEY_VARIABLES);
    const keys = { apiKey, secret, password, options: { sandboxMode: isDemoTrading() } };
    const identity = JSON.stringify(keys);
    if (current?.identity !== identity) {
      current = { identity, session: new Session(new CcxtClient(accountApi, runtime, keys), runtime) };
    }
    return current.session;
  }

  async function labelled<Result extends Listing<unknown>>(read: (session: Session) => Promise<Result>) {
    const result = await read(session());
    return isDemoTrading() ? { ...result, warnings: [DEMO_TRADING_NOTE, ...result.warnings] } : result;
  }

  return {
    accountMode: async () => session().mode(),
    openOrders: (filter: OrderFilter) => labelled((own) => readOpenOrders(own, filter)),
    orderHistory: (filter: HistoryFilter) => labelled((own) => readOrderHistory(own, filter)),
    fills: (filter: HistoryFilter) => labelled((own) => readFills(own, filter)),
    positions: ({ symbol }: OrderFilter) => labelled((own) => readPositions(own, symbol)),
    balances: () => labelled(readBalances),
  };
}

export type Account = ReturnType<typeof account>;
