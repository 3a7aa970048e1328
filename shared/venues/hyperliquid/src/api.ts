import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Endpoint, VenueApi } from '@marketglass/gate/api';
import type { Reply } from '@marketglass/gate/reply';
import { isUneven } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import type { z } from 'zod';
import {
  lendingReply,
  modeReply,
  ordersReply,
  perpetualStateReply,
  roleReply,
  spotStateReply,
  stakingReply,
  twapsReply,
  vaultsReply,
} from './replies/account.ts';
import { fillsReply, fundingReply, twapFillsReply, updatesReply } from './replies/history.ts';
import { candlesReply, dexesReply, pastRatesReply, perpetualsReply, spotReply } from './replies/market.ts';

export const VENUE = 'Hyperliquid';

/** Every read is POST /info, and the body's `type` says which. */
function info<Data>(type: string, reply: z.ZodType<Data>, fields: string[] = []): Endpoint<Data> {
  const body = { format: 'json', fixed: { type }, fields } as const;
  return { api: 'hyperliquid', method: 'POST', path: '/info', body, reply, weight: 20, keepMs: KEEP.live };
}

/** Nothing is signed. The flag marks the routes that need the account's address. */
function ofUser<Data>(type: string, reply: z.ZodType<Data>, fields: string[] = []): Endpoint<Data> {
  return { ...info(type, reply, ['user', ...fields]), signed: true };
}

const SPAN = ['startTime', 'endTime'];

export const dexes = { ...info('perpDexs', dexesReply), keepMs: KEEP.markets };
export const perpetuals: Endpoint<z.output<typeof perpetualsReply>> = {
  ...info('metaAndAssetCtxs', perpetualsReply, ['dex']),
  isPlausible: ([{ universe }]) => !isUneven(universe, 'szDecimals'),
};
export const spot: Endpoint<z.output<typeof spotReply>> = {
  ...info('spotMetaAndAssetCtxs', spotReply),
  isPlausible: ([{ tokens }]) => !isUneven(tokens, 'szDecimals'),
};
export const candles = { ...info('candleSnapshot', candlesReply, ['req']), keepMs: 0 };
export const pastRates = info('fundingHistory', pastRatesReply, ['coin', ...SPAN]);

export const role = { ...ofUser('userRole', roleReply), weight: 60 };
export const mode = ofUser('userAbstraction', modeReply);
export const spotState = { ...ofUser('spotClearinghouseState', spotStateReply), weight: 2 };
export const perpetualState = { ...ofUser('clearinghouseState', perpetualStateReply, ['dex']), weight: 2 };
export const vaults = ofUser('userVaultEquities', vaultsReply);
export const staking = ofUser('delegatorSummary', stakingReply);
export const lending = ofUser('borrowLendUserState', lendingReply);
export const orders = ofUser('frontendOpenOrders', ordersReply, ['dex']);
export const twaps = ofUser('twapHistory', twapsReply);
export const fills = ofUser('userFillsByTime', fillsReply, SPAN);
export const twapFills = ofUser('userTwapSliceFillsByTime', twapFillsReply, SPAN);
export const funding = ofUser('userFunding', fundingReply, SPAN);
export const updates = ofUser('userNonFundingLedgerUpdates', updatesReply, SPAN);

const markets = [dexes, perpetuals, spot];
const account = [...markets, role];
const wallets = [...account, mode, spotState, perpetualState, vaults, staking, lending];

export const routes = {
  markets,
  tickers: markets,
  fundingRates: markets,
  candles: [...markets, candles, pastRates],
  keyPermissions: [role],
  balances: wallets,
  equity: wallets,
  positions: [...account, perpetualState],
  openOrders: [...account, orders, twaps],
  fills: [...account, fills, twapFills],
  ledger: [...account, fills, twapFills, funding, updates],
};

function readFailure({ status, text }: Reply): CodedError | undefined {
  if (status !== 422) return undefined;
  const problem = `${VENUE} did not understand the request: ${quote(text, 200)}`;
  return new CodedError(
    'invalid_input',
    `${problem}. Check the arguments; if they are right, its API may have changed.`,
  );
}

export const api: VenueApi = {
  id: 'hyperliquid',
  name: VENUE,
  baseUrl: { variable: 'HYPERLIQUID_API_BASE_URL', default: 'https://api.hyperliquid.xyz' },
  endpoints: [...new Set<Endpoint>(Object.values(routes).flat())],
  rateWindows: [{ weight: 1200, seconds: 60 }],
  readFailure,
};
