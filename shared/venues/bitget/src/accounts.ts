import type { Runtime } from '@marketglass/core/runtime';
import { type AccountVariables, accountsFromVariables } from '@marketglass/markets/accounts';
import { accountData } from './account/account-data.ts';
import { marketData } from './market/market-data.ts';
import { DEMO_TRADING_SUFFIX, KEY_SUFFIXES, type KeySuffix } from './variables.ts';

function openAccount(variables: AccountVariables<KeySuffix>, runtime: Runtime) {
  return { ...marketData(runtime), ...accountData(variables, runtime) };
}

export type BitgetAccount = ReturnType<typeof openAccount>;

export const accounts = accountsFromVariables({
  prefix: 'BITGET',
  secrets: KEY_SUFFIXES,
  optional: [DEMO_TRADING_SUFFIX],
  hasSeveralAccounts: true,
  open: openAccount,
});
