import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { FundingRates, PortfolioAccount } from '@marketglass/markets/capabilities';
import type { AccountInfo, Venue } from '@marketglass/markets/venue';
import { readFills } from './account/fills.ts';
import { readLedger } from './account/ledger.ts';
import { readOpenOrders } from './account/orders.ts';
import { readPositions } from './account/positions.ts';
import { readBalances, readEquity } from './account/wallets.ts';
import { api, config, routes } from './api.ts';
import { candlesOf } from './market/candles.ts';
import { listMarkets } from './market/markets.ts';
import { listFundingRates, listTickers } from './market/tickers.ts';
import { SECRETS, Session } from './session.ts';

type OkxAccount = PortfolioAccount & FundingRates;

function openAccount(session: Session): OkxAccount & Pick<AccountInfo, 'requireKey' | 'warnings'> {
  return {
    requireKey: () => session.signed,
    get warnings() {
      return session.signed.signingClock.warnings;
    },
    markets: (kind) => listMarkets(session.public, kind),
    tickers: (filter) => listTickers(session.public, filter),
    fundingRates: (symbols) => listFundingRates(session.public, symbols),
    candles: candlesOf(session),
    balances: ({ wallet }) => readBalances(session, wallet),
    equity: () => readEquity(session),
    positions: (filter) => readPositions(session, filter),
    openOrders: (filter) => readOpenOrders(session, filter),
    fills: (filter) => readFills(session, filter),
    ledger: (span) => readLedger(session, span),
    async keyPermissions() {
      const { perm } = (await session.signed.read(config)).data;
      // A key that can trade lists `read_only` too.
      const has = (permission: string) => (perm ? perm.split(',').includes(permission) : null);
      return { canTrade: has('trade'), canWithdraw: has('withdraw') };
    },
  };
}

export const okx: Venue<OkxAccount> = {
  id: api.id,
  name: api.name,
  variables: [
    { name: 'OKX_API_KEY', description: 'A read-only API key. Another account is OKX_<ID>_API_KEY', secret: true },
    { name: 'OKX_API_SECRET', description: 'Its secret key', secret: true },
    { name: 'OKX_PASSPHRASE', description: 'Its passphrase', secret: true },
    {
      name: api.baseUrl.variable,
      description: `${api.baseUrl.default} by default; https://eea.okx.com or https://us.okx.com for an account opened there`,
    },
  ],
  apis: [api],
  routes,
  hasSeveralAccounts: true,
  accounts: accountsFromVariables({
    prefix: 'OKX',
    secrets: SECRETS,
    hasSeveralAccounts: true,
    open: (variables, runtime) => openAccount(new Session(variables, runtime)),
  }),
  checks: [],
  loadSimulator: () => import('./simulator/index.ts'),
};
