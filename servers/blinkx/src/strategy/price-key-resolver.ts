import { expectedFailure } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import {
  type BlinkxAccount,
  DEFAULT_EXCHANGE,
  isScripCode,
  kindOf,
  type ParsedSymbol,
  parseSymbol,
  priceKey,
  withoutSeries,
} from '@marketglass/venue-blinkx';
import type { PriceSource } from '../prices/source.ts';
import type { OrderRequest } from './order-request.ts';

const LOOKUP_MS = 8000;
/** How the symbol of a future or an option ends. */
const CONTRACT = /(FUT|\d[CP]E)$/;

/** Makes a function that finds the price key of an order's instrument. If it cannot, it throws and never guesses. */
export function priceKeyResolver(venue: BlinkxAccount, source: PriceSource, symbolKeys: Map<string, string>) {
  let listFailure: CodedError | undefined;
  /** A series that names no exchange is taken to be on the first one that an order names for it. */
  const exchangeOfSeries = new Map<string, string>();

  function fromSymbolKeys(name: string, exchange: string | undefined): string | undefined {
    const key = symbolKeys.get(name);
    return key && (!exchange || parseSymbol(key).exchange === exchange) ? key : undefined;
  }

  function fromSeries({ name, exchange }: ParsedSymbol): string | undefined {
    const bare = withoutSeries(name);
    const keys = source.keys();
    const exact = keys.find((key) => [bare, name].some((one) => key === priceKey(one, exchange ?? DEFAULT_EXCHANGE)));
    const loose = keys.find((key) => withoutSeries(key) === bare);
    if (exact || !loose || !exchange) return exact ?? loose;
    const isOtherKind = CONTRACT.test(bare) === (kindOf(exchange) === 'spot');
    if (isOtherKind || (exchangeOfSeries.get(loose) ?? exchange) !== exchange) return undefined;
    exchangeOfSeries.set(loose, exchange);
    return loose;
  }

  async function fromList({ name, exchange }: ParsedSymbol): Promise<string | CodedError> {
    const timeoutError = () => new CodedError('timeout', 'The instrument list did not come in time.');
    try {
      if (listFailure) return listFailure;
      const found = await withDeadline(LOOKUP_MS, timeoutError, () => venue.findInstrument(name, exchange));
      return priceKey(found.code, found.exchange);
    } catch (error) {
      const failure = expectedFailure(error);
      if (['not_found', 'invalid_input'].includes(failure.code)) return failure;
      // The order may have been a good one, so the run is not what the strategy would have done.
      source.complete = false;
      // A replay that got the list only on a later try would not be repeatable.
      if (source.mode === 'replay') listFailure = failure;
      return failure;
    }
  }

  return async ({ symbol, exchange: givenExchange }: OrderRequest): Promise<string> => {
    const spelling = parseSymbol(symbol, givenExchange);
    const { name, exchange } = spelling;
    const key =
      fromSymbolKeys(withoutSeries(symbol.toUpperCase()), exchange) ??
      fromSymbolKeys(withoutSeries(name), exchange) ??
      (isScripCode(name) ? priceKey(name, exchange ?? DEFAULT_EXCHANGE) : fromSeries(spelling)) ??
      (await fromList(spelling));
    if (typeof key === 'string') return key;
    const example = `{${quote(symbol, 40)}: "${priceKey('<scrip code>', exchange ?? DEFAULT_EXCHANGE)}"}`;
    const advice = `Use its scrip code as tradingsymbol, or pass symbols like ${example}.`;
    throw invalidInput(`${quote(symbol, 40)} cannot be tied to a price. ${advice} (${key.message})`);
  };
}
