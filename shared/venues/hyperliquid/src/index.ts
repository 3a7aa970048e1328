import type { Runtime } from '@marketglass/core/runtime';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { type AccountVariables, accountsFromVariables } from '@marketglass/markets/accounts';
import type { FundingRates, PortfolioAccount } from '@marketglass/markets/capabilities';
import type { AccountInfo, Venue } from '@marketglass/markets/venue';
import { listFills } from './account/fills.ts';
import { readLedger } from './account/ledger.ts';
import { listOpenOrders } from './account/orders.ts';
import { listPositions } from './account/positions.ts';
import { listBalances, listEquity } from './account/wallets.ts';
import { requireAccount, requireAddress, type Session } from './address.ts';
import { api, routes } from './api.ts';
import { clientOf } from './client.ts';
import { candlesOf } from './market/candles.ts';
import { listMarkets } from './market/markets.ts';
import { listFundingRates, listTickers } from './market/tickers.ts';

type HyperliquidAccount = PortfolioAccount & FundingRates & Pick<AccountInfo, 'requireKey'>;

function open({ nameOf }: AccountVariables, runtime: Runtime): HyperliquidAccount {
  const client = clientOf(runtime);
  const variable = nameOf('ADDRESS');
  const requireKey = () => requireAddress(runtime.settings, variable);
  let checkedUser: string | undefined;

  /** The check weighs as much as three other requests, so an address that has passed it is not checked again. */
  async function session(): Promise<Session> {
    const user = requireKey();
    if (user !== checkedUser) await requireAccount({ client, user }, variable);
    checkedUser = user;
    return { client, user };
  }

  return {
    requireKey,
    markets: (kind) => listMarkets(client, kind),
    tickers: (filter) => listTickers(client, filter),
    fundingRates: (symbols) => listFundingRates(client, symbols),
    candles: candlesOf(client),
    balances: async ({ wallet }) => listBalances(await session(), wallet),
    equity: async () => listEquity(await session()),
    positions: async (filter) => listPositions(await session(), filter),
    openOrders: async (filter) => listOpenOrders(await session(), filter),
    fills: async (filter) => listFills(await session(), filter),
    ledger: async (span) => readLedger(await session(), span),
    async keyPermissions() {
      await session();
      // An address can sign nothing.
      return { canTrade: false, canWithdraw: false };
    },
  };
}

export const hyperliquid: Venue<HyperliquidAccount> = {
  id: api.id,
  name: api.name,
  variables: [
    // It is handled as a secret, so that a private key put here by mistake is redacted everywhere.
    { name: 'HYPERLIQUID_ADDRESS', description: "The account's public address; never a private key", secret: true },
    baseUrlVariable(api),
  ],
  apis: [api],
  routes,
  hasSeveralAccounts: true,
  accounts: accountsFromVariables({ prefix: 'HYPERLIQUID', secrets: ['ADDRESS'], hasSeveralAccounts: true, open }),
  checks: [],
  loadSimulator: () => import('./simulator/index.ts'),
};
