import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { SECOND } from '@marketglass/core/time';
import { describeClock } from '@marketglass/gate/clock';
import type { Account } from './account.ts';
import type { Accounts } from './accounts.ts';
import { time } from './endpoints.ts';
import { listMarkets, type Product } from './markets.ts';
import { listOpenOrders } from './orders.ts';
import { listPositions } from './positions.ts';

const CLOCK_TOLERANCE_MS = 5 * SECOND;

/** The accounts with a key; with none, the default one, whose error names the variables to set. */
function keyed(accounts: Accounts): Account[] {
  const chosen = accounts.all().filter((account) => account.hasKey || account.id !== 'default');
  return chosen.length > 0 ? chosen : [accounts.get()];
}

function onEachAccount(name: string, probe: (account: Account) => Promise<string>) {
  return {
    name,
    async run(accounts: Accounts) {
      const findings = [];
      for (const account of keyed(accounts)) {
        const finding = await probe(account).catch(expectedFailure);
        if (finding instanceof CodedError) throw new CodedError(finding.code, `${account.id}: ${finding.message}`);
        findings.push(`${account.id}: ${finding}`);
      }
      return findings.join('; ');
    },
  };
}

const countOrders = (market: Product) => async (account: Account) =>
  `${(await listOpenOrders(account, { market })).items.length} open`;

export const checks = [
  onEachAccount('reach', async (account) => `${account.baseUrl} lists ${(await listMarkets(account)).length} markets`),
  onEachAccount('clock', async (account) => {
    return describeClock(await account.read(time), CLOCK_TOLERANCE_MS);
  }),
  onEachAccount('key', async (account) => `accepted, ${(await listPositions(account)).items.length} positions`),
  onEachAccount('spot orders', countOrders('spot')),
  onEachAccount('futures orders', countOrders('futures')),
];
