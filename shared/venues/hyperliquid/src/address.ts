import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Settings } from '@marketglass/core/settings';
import { role, VENUE } from './api.ts';
import type { InfoClient } from './client.ts';

const ADDRESS = /^0x[\da-f]{40}$/i;
const PRIVATE_KEY = /[\da-f]{64}/i;
const ADVICE = "Set it to the account's public address: 0x and 40 hexadecimal digits.";

/** An address that Hyperliquid knows as an account, and the client to read it with. */
export interface Session {
  client: InfoClient;
  /** In lower case. */
  user: string;
}

/** No message repeats the value, since a wrong one may be a private key or a seed phrase. */
export function requireAddress(settings: Settings, variable: string): string {
  const value = settings.secret(variable);
  if (!value) throw new CodedError('not_configured', `${variable} is not set. ${ADVICE}`);
  if (ADDRESS.test(value)) return value.toLowerCase();
  const problem = PRIVATE_KEY.test(value)
    ? 'looks like a private key, which is never taken. It was not sent. Remove it from your configuration'
    : 'is not an address, so it was not sent';
  throw new CodedError('not_configured', `${variable} ${problem}. ${ADVICE}`);
}

/** Hyperliquid answers for any address, so a wrong one would pass for an empty account. */
export async function requireAccount({ client, user }: Session, variable: string): Promise<void> {
  const { data } = await client.read(role, { user });
  if (data.role === 'missing') {
    const problem = `${VENUE} has no account at the address in ${variable}`;
    throw new CodedError('not_configured', `${problem}. Use the address that its site shows when you are signed in.`);
  }
  if (data.role === 'agent') {
    const owner = data.data?.user ? `, ${quote(data.data.user, 42)}` : '';
    const problem = `${variable} is the address of an API wallet, which holds nothing`;
    throw new CodedError('not_configured', `${problem}. Set it to the account that the wallet acts for${owner}.`);
  }
}
