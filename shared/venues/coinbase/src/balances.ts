import { groupBy } from '@marketglass/core/collections';
import { subtract, sum } from '@marketglass/core/decimal';
import { gather, type Listing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import * as api from './api.ts';
import { readFuturesBalance } from './futures.ts';
import { readPages } from './paging.ts';
import type { AccountRow, WalletRow } from './replies.ts';
import type { Session } from './session.ts';

export function readWallets(session: Session): Promise<Listing<WalletRow>> {
  return readPages(session, { name: 'Wallets', endpoint: api.wallets, params: { limit: 100 }, keyOf: ({ id }) => id });
}

export const isStaked = ({ name }: WalletRow) => /^staked /i.test(name ?? '');

const totalOf = (accounts: AccountRow[]) => sum(accounts.flatMap((row) => [row.available_balance, row.hold]));

function walletOf({ type, platform }: AccountRow): string {
  if (platform === 'ACCOUNT_PLATFORM_INTX') return 'international';
  return type === 'ACCOUNT_TYPE_VAULT' ? 'vault' : 'spot';
}

function toBalances(accounts: AccountRow[]): Balance[] {
  // The futures account's dollars come from its own summary.
  const held = accounts.filter(({ platform }) => platform !== 'ACCOUNT_PLATFORM_CFM_CONSUMER');
  return [...groupBy(held, (row) => `${walletOf(row)} ${row.currency}`).values()].map((rows) => ({
    wallet: walletOf(rows[0]),
    asset: rows[0].currency,
    total: totalOf(rows),
    available: sum(rows.map((row) => row.available_balance)),
    locked: sum(rows.map((row) => row.hold)),
    unrealizedPnl: null,
  }));
}

/**
 * The `/v2` wallets repeat the accounts, but staked coins may be only among them. Rows with one id are the same money.
 * Of the rest, only what the wallets hold beyond the accounts counts, in case the same money has two ids.
 */
function beyondAccounts(wallets: WalletRow[], accounts: AccountRow[]): Balance[] {
  const accountIds = new Set(accounts.map(({ uuid }) => uuid));
  const walletIds = new Set(wallets.map(({ id }) => id));
  const unmatchedAccounts = groupBy(
    accounts.filter(({ uuid }) => !walletIds.has(uuid)),
    (row) => row.currency,
  );
  const unmatchedWallets = groupBy(
    wallets.filter(({ id }) => !accountIds.has(id)),
    (row) => row.balance.currency,
  );
  return [...unmatchedWallets].map(([asset, rows]) => {
    const excess = subtract(
      sum(rows.map(({ balance }) => balance.amount)),
      totalOf(unmatchedAccounts.get(asset) ?? []),
    );
    const wallet = rows.some(isStaked) ? 'earn' : 'other';
    return { wallet, asset, total: Math.max(0, excess), available: null, locked: null, unrealizedPnl: null };
  });
}

/** A row that either list lacks would pass for a difference between them, so then only staked wallets are counted. */
function stakedBeyondAccounts(wallets: WalletRow[], accounts: AccountRow[]): Balance[] {
  const staked = wallets.filter(isStaked);
  const mayBeStaked = (row: AccountRow) =>
    staked.some(({ id, balance }) => id === row.uuid || balance.amount === totalOf([row]));
  return beyondAccounts(staked, accounts.filter(mayBeStaked));
}

export async function readBalances(session: Session): Promise<Listing<Balance>> {
  const accounts = readPages(session, {
    name: 'Balances',
    endpoint: api.accounts,
    params: { limit: 250 },
    keyOf: ({ uuid }) => uuid,
  });
  const listing = await gather<Balance>([
    { name: 'Spot balances', load: () => accounts.then((rows) => ({ ...rows, items: toBalances(rows.items) })) },
    {
      name: 'Earn and other balances',
      async load() {
        const [wallets, traded] = await Promise.all([readWallets(session), accounts]);
        const compare = wallets.complete && traded.complete ? beyondAccounts : stakedBeyondAccounts;
        return { ...wallets, items: compare(wallets.items, traded.items) };
      },
    },
    { name: 'US futures balances', load: () => readFuturesBalance(session) },
  ]);
  return { ...listing, items: listing.items.filter(({ total, unrealizedPnl }) => total || unrealizedPnl) };
}
