import { divide, multiply, subtract, sumOrNull, toCents } from '@marketglass/core/decimal';
import { nonZeroNumeric, numeric, optionalNumeric, upperText } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { accountEndpoint } from '../endpoint.ts';
import { listOf, presentAmount } from '../fields.ts';
import { cashRow, type Holding, holdingsOf, type Wallet, type WalletReply } from './wallets.ts';

/** The share of the pool by which its coins' values may fall short through rounding and moving prices. */
const VALUE_TOLERANCE = 0.002;

const coinRow = z.object({
  coin: upperText,
  equity: numeric,
  available: presentAmount,
  locked: optionalNumeric,
  debt: nonZeroNumeric,
  usdValue: optionalNumeric,
});

const poolReply = z.object({
  accountEquity: optionalNumeric,
  usdtEquity: numeric,
  unrealisedPnl: optionalNumeric,
  assets: listOf(coinRow),
});

function toHolding({ coin, equity, available, locked, debt, usdValue }: z.output<typeof coinRow>): Holding {
  return {
    asset: coin,
    total: equity,
    // Bitget sends less than zero when it has taken the same reserve off twice.
    available: available && Math.max(0, available),
    locked,
    unrealizedPnl: null,
    extra: { debt, usd_value: usdValue },
  };
}

/**
 * A coin's equity can leave out what orders and positions have reserved, which the pool's own total still counts.
 * In a pool of one coin the reserve must be in that coin. Among several, nothing says which.
 */
function toPool({ accountEquity, usdtEquity, unrealisedPnl, assets }: z.output<typeof poolReply>): WalletReply {
  const listed = { holdings: assets.map(toHolding), values: [{ wallet: 'unified', usdtValue: usdtEquity }] };
  const listedUsd = sumOrNull(assets.map(({ usdValue }) => usdValue));
  if (accountEquity === null || listedUsd === null) return listed;
  const unlistedUsd = toCents(subtract(accountEquity, listedUsd));
  const tolerance = Math.abs(accountEquity) * VALUE_TOLERANCE;
  if (Math.abs(unlistedUsd) <= tolerance) return listed;
  const withRest = { ...listed, values: listed.values.map((value) => ({ ...value, unlistedUsd })) };
  if (unlistedUsd <= tolerance + Math.max(0, unrealisedPnl ?? 0)) return withRest;
  const [only, ...others] = assets;
  const equity =
    only && others.length === 0 && listedUsd > 0 && divide(multiply(only.equity, accountEquity), listedUsd);
  if (equity) return { ...listed, holdings: [toHolding({ ...only, equity, usdValue: accountEquity })] };
  const gap = `${unlistedUsd} USD of the unified wallet is in no coin's row, probably reserved by orders or positions. The wallet's value includes it.`;
  return { ...withRest, gap };
}

const pool = accountEndpoint('v3/account/assets', 20, poolReply.transform(toPool));
const funding = accountEndpoint('v3/account/funding-assets', 20, holdingsOf(cashRow));

export const UNIFIED_WALLET_ENDPOINTS = [pool, funding];

/** Spot, margin and futures share one pool. */
export const UNIFIED_WALLETS: Wallet[] = [
  { name: 'Trading balances', wallet: 'unified', endpoint: pool },
  { name: 'Funding balances', wallet: 'funding', endpoint: funding },
];
