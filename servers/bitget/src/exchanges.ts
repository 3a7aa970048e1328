import { invalidInput } from '@marketglass/core/errors';
import type { Runtime, Simulator } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Venue } from '@marketglass/markets/venue';
import { binance } from '@marketglass/venue-binance';
import { bitget } from '@marketglass/venue-bitget';
import { btseCandleSource } from '@marketglass/venue-btse';

/** The exchanges besides Bitget whose candles a backtest can use. */
const OTHER_EXCHANGES: Venue<CandleSource>[] = [binance, btseCandleSource];
const EXCHANGES: Venue<CandleSource>[] = [bitget, ...OTHER_EXCHANGES];

/** What `exchange` may name. The first is the default. */
export const EXCHANGE_IDS = [bitget.id, ...OTHER_EXCHANGES.map(({ id }) => id)] as const;

/** Market lists, candles and funding history. None of these routes is signed, so no key is ever sent for candles. */
export const CANDLE_ROUTES = EXCHANGES.flatMap(({ routes }) => routes.candles);

/** The other exchanges are read with no key, so only their addresses can be set. */
export const OTHER_EXCHANGE_VARIABLES = OTHER_EXCHANGES.flatMap(({ apis }) => apis.map(baseUrlVariable));

export function candlesFrom(runtime: Runtime, exchange: string): Candles {
  const venue = EXCHANGES.find(({ id }) => id === exchange.trim().toLowerCase());
  if (venue) return venue.accounts(runtime).get().candles;
  const advice = `Use one of ${EXCHANGE_IDS.join(', ')}, or pass candles from anywhere as ohlcv_json.`;
  throw invalidInput(`Candles cannot be fetched from ${quote(exchange, 40)}. ${advice}`);
}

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
