import { CodedError } from '@marketglass/core/errors';
import type { Simulator } from '@marketglass/core/runtime';
import { SIMULATION_HEADER } from '../simulation-header.ts';
import { binance } from './binance.ts';
import { bybit } from './bybit.ts';
import { hitbtc } from './hitbtc.ts';
import type { Replies } from './market.ts';
import { okx } from './okx.ts';

const EXCHANGES: Record<string, Replies> = { binance, bybit, hitbtc, okx };

function answer(request: Request): Response {
  const { pathname, searchParams } = new URL(request.url);
  const id = request.headers.get(SIMULATION_HEADER);
  // A request that came through a loopback server names no exchange. No two of them share a path.
  const replies: Replies | undefined = id ? EXCHANGES[id] : Object.assign({}, ...Object.values(EXCHANGES));
  const symbol = replies?.[pathname] ? '' : pathname.slice(pathname.lastIndexOf('/') + 1);
  const reply = replies?.[pathname.slice(0, pathname.length - symbol.length)];
  if (!reply) {
    const simulated =
      'all public data of hitbtc, and the order books, trades and open interest of binance, bybit and okx';
    throw new CodedError(
      'not_configured',
      `--demo does not simulate this read of ${id ?? pathname}. It has ${simulated}.`,
    );
  }
  const body = reply(searchParams, symbol);
  return body ? Response.json(body) : Response.json({ message: 'No such symbol' }, { status: 404 });
}

export const createSimulator = (): Simulator => ({ environment: {}, venue: answer });
