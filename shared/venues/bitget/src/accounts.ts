import type { Runtime } from '@marketglass/core/runtime';
import { type AccountVariables, accountsFromVariables } from '@marketglass/markets/accounts';
import { accountData } from './account/account-data.ts';
import { marketData } from './market/market-data.ts';
import { KEY_SUFFIXES, type KeySuffix } from './variables.ts';

function openAccount(variables: AccountVariables<KeySuffix>, runtime: Runtime) {
  return { ...marketData(runtime), ...accountData(variables, runtime) };
}

export type BitgetAccount = ReturnType<typeof openAccount>;

/** Bitget has only the default account. */
export const accounts = accountsFromVariables({ prefix: 'BITGET', secrets: KEY_SUFFIXES, open: openAccount });
