import type { Simulator } from '@marketglass/core/runtime';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { binanceCandleSource } from '@marketglass/venue-binance/candle-source';
import { bitget } from '@marketglass/venue-bitget';
import { btseCandleSource } from '@marketglass/venue-btse';

/** The exchanges besides Bitget whose candles a backtest can use. */
const OTHER_EXCHANGES: Venue<CandleSource>[] = [binanceCandleSource, btseCandleSource];

/** What a backtest's `exchange` may name. Their candle routes are unsigned, so no key is ever sent for candles. */
export const EXCHANGES = [bitget, ...OTHER_EXCHANGES] as const;

/** The other exchanges are read with no key, so only their addresses can be set. */
export const OTHER_EXCHANGE_VARIABLES = OTHER_EXCHANGES.flatMap(({ apis }) => apis.map(baseUrlVariable));

/** Bitget's simulator, which passes the other exchanges' candle routes on to their own. */
export async function loadSimulator(): Promise<{ createSimulator(): Simulator }> {
  const own = await bitget.loadSimulator();
  const others = await Promise.all(
    OTHER_EXCHANGES.map(async (exchange) => ({ routes: exchange.routes.candles, ...(await exchange.loadSimulator()) })),
  );
  function createSimulator(): Simulator {
    const { environment, venue } = own.createSimulator();
    const byPath = new Map(
      others.flatMap((other) => {
        const simulator = other.createSimulator();
        return other.routes.map(({ path }) => [path, simulator.venue] as const);
      }),
    );
    return { environment, venue: (request) => (byPath.get(new URL(request.url).pathname) ?? venue)(request) };
  }
  return { createSimulator };
}
