import { asValue } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { BlinkX } from '../adapter/blinkx.ts';
import { findInstrument, PRICE_KEY, priceKey, withoutSeries } from '../adapter/instruments.ts';
import type { PriceSource } from '../prices/source.ts';
import type { Ticket } from './ticket.ts';

const LOOKUP_MS = 8000;
const KEY_LITERAL = /["'](-?\d{1,12}_[A-Z]{3})["']/g;
const SUBSCRIPTION = /\bsubscribe\(\s*["']?(-?\d{1,12})["']?\s*,\s*["']([A-Z]{3})["']/g;

/** The `symbols` argument, by bare upper-case symbol. */
export function readTies(symbols: Record<string, string> = {}): Map<string, string> {
  const ties = Object.entries(symbols).map(([symbol, given]): [string, string] => {
    const text = given.trim().toUpperCase();
    const key = text.includes('_') ? text : priceKey(text, 'NSE');
    if (!PRICE_KEY.test(key)) throw invalidInput(`symbols: ${quote(given, 40)} is not a price key, like 2885_NSE.`);
    return [withoutSeries(symbol.trim().toUpperCase()), key];
  });
  return new Map(ties);
}

/** BlinkX's own example reads the store without subscribing, so the keys that a call names are filled beforehand. */
export function namedKeys(code: string, ties: Map<string, string>): string[] {
  const literals = [...code.matchAll(KEY_LITERAL)].map(([, key = '']) => key);
  const subscribed = [...code.matchAll(SUBSCRIPTION)].map(([, scrip = '', exchange = '']) => priceKey(scrip, exchange));
  return [...new Set([...ties.values(), ...literals, ...subscribed])].filter((key) => PRICE_KEY.test(key));
}

/** Ties an order's `tradingsymbol` to a price, or throws how to mend that. */
export function keyFinder(venue: BlinkX, source: PriceSource, ties: Map<string, string>) {
  let listFailure: CodedError | undefined;

  async function fromList(symbol: string, exchange: string): Promise<string | CodedError> {
    const late = () => new CodedError('timeout', 'The instrument list did not come in time.');
    try {
      if (listFailure) return listFailure;
      const found = await withDeadline(LOOKUP_MS, late, () => findInstrument(venue, symbol, exchange));
      return priceKey(found.code, found.exchange);
    } catch (error) {
      const failure = asValue(error);
      // A replay that got the list only on a later try would not be repeatable.
      if (source.mode === 'replay' && !['not_found', 'invalid_input'].includes(failure.code)) listFailure = failure;
      return failure;
    }
  }

  return async ({ symbol, exchange }: Ticket): Promise<string> => {
    const name = withoutSeries(symbol.toUpperCase());
    const keys = source.keys();
    const plain = PRICE_KEY.test(name) ? name : /^-?\d+$/.test(name) ? priceKey(name, exchange) : undefined;
    const ofSeries = keys.find((key) => [name, `${name}_${exchange}`].includes(withoutSeries(key)));
    const key = ties.get(name) ?? plain ?? ofSeries ?? (await fromList(symbol, exchange));
    if (typeof key === 'string') return key;
    const [only] = keys;
    if (source.mode === 'replay' && only && keys.length === 1) {
      source.warnings.add(
        `${quote(symbol, 40)} could not be looked up, and was taken to mean the only series, ${only}.`,
      );
      return only;
    }
    const advice = `Use its scrip code as tradingsymbol, or pass symbols like {${quote(symbol, 40)}: "${only ?? '2885_NSE'}"}.`;
    throw invalidInput(`${quote(symbol, 40)} cannot be tied to a price. ${advice} (${key.message})`);
  };
}
