import type { Runtime } from '@marketglass/core/runtime';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { FundingRates, PortfolioAccount } from '@marketglass/markets/capabilities';
import type { AccountInfo, Venue } from '@marketglass/markets/venue';
import { listFills } from './account/fills.ts';
import { listLedger } from './account/ledger.ts';
import { listOpenOrders } from './account/orders.ts';
import { listPositions } from './account/positions.ts';
import { listBalances, listEquity } from './account/wallets.ts';
import { api, endpoints } from './api.ts';
import { candlesOf } from './market/candles.ts';
import { listMarkets } from './market/markets.ts';
import { listFundingRates, listTickers } from './market/tickers.ts';
import { type KeyVariables, Session } from './session.ts';

type BybitAccount = PortfolioAccount & FundingRates & Pick<AccountInfo, 'requireKey'>;

const TRADING_PERMISSIONS = [
  'ContractTrade',
  'Spot',
  'Options',
  'Derivatives',
  'CopyTrading',
  'BlockTrade',
  'Exchange',
];

/** A read-only key lists the same permissions as any other, for what it may read. */
async function readKeyPermissions(session: Session) {
  const { readOnly, permissions } = (await session.read(endpoints.key)).data;
  return {
    canTrade: !readOnly && TRADING_PERMISSIONS.some((name) => permissions[name]?.length),
    canWithdraw: !readOnly && (permissions.Wallet ?? []).includes('Withdraw'),
  };
}

function open(variables: KeyVariables, runtime: Runtime): BybitAccount {
  const session = new Session(variables, runtime);
  return {
    requireKey: variables.requireKey,
    markets: (kind) => listMarkets(session, kind),
    tickers: (filter) => listTickers(session, filter),
    fundingRates: (symbols) => listFundingRates(session, symbols),
    candles: candlesOf(session),
    balances: ({ wallet }) => listBalances(session, wallet),
    equity: () => listEquity(session),
    positions: (filter) => listPositions(session, filter),
    openOrders: (filter) => listOpenOrders(session, filter),
    fills: (filter) => listFills(session, filter),
    ledger: (span) => listLedger(session, span),
    keyPermissions: () => readKeyPermissions(session),
  };
}

const PRICES = [endpoints.instruments, endpoints.tickers];
const ACCOUNT = [endpoints.time, endpoints.account, endpoints.overview];
const WALLETS = [...ACCOUNT, endpoints.wallet, endpoints.fundingWallet, endpoints.earn];

export const bybit: Venue<BybitAccount> = {
  id: 'bybit',
  name: 'Bybit',
  variables: [
    { name: 'BYBIT_API_KEY', description: 'The key. Another account is BYBIT_<ID>_API_KEY, and so on', secret: true },
    { name: 'BYBIT_API_SECRET', description: 'Its secret', secret: true },
    baseUrlVariable(api),
  ],
  apis: [api],
  routes: {
    markets: [endpoints.instruments],
    tickers: PRICES,
    fundingRates: PRICES,
    candles: [endpoints.instruments, endpoints.klines, endpoints.payments],
    balances: WALLETS,
    equity: WALLETS,
    positions: [...ACCOUNT, endpoints.instruments, endpoints.positions],
    openOrders: [...ACCOUNT, endpoints.instruments, endpoints.orders, endpoints.spreadOrders, endpoints.strategies],
    fills: [endpoints.time, endpoints.overview, endpoints.instruments, endpoints.executions],
    ledger: [...ACCOUNT, endpoints.log, endpoints.contractLog, endpoints.fundingWalletLog],
    keyPermissions: [endpoints.time, endpoints.key],
  },
  hasSeveralAccounts: true,
  accounts: accountsFromVariables({
    prefix: 'BYBIT',
    secrets: ['API_KEY', 'API_SECRET'],
    hasSeveralAccounts: true,
    open,
  }),
  checks: [],
  loadSimulator: () => import('./simulator/index.ts'),
};
