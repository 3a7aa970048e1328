import { connect } from '@marketglass/testing/connect';
import { unlimited } from '@marketglass/testing/scratch';
import server from '../src/main.ts';

export { server };

export const ACCOUNTS = ['binance', 'bitget', 'btse', 'bybit', 'coinbase', 'hyperliquid', 'kraken', 'okx'];

export const open = (setup = {}) => connect(server, { args: unlimited(), ...setup });

/** Only the demo accounts named, with `env` laid over them. */
export async function openWith(accounts, { env, ...setup } = {}) {
  const { environment } = (await server.loadSimulator()).createSimulator();
  const others = Object.keys(environment).filter((name) => !accounts.includes(name.split('_')[0].toLowerCase()));
  return open({ ...setup, env: { ...Object.fromEntries(others.map((name) => [name, undefined])), ...env } });
}
