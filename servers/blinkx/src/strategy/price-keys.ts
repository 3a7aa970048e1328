import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { PRICE_KEY, priceKey, withoutSeries } from '@marketglass/venue-blinkx';

const KEY_LITERAL = /["'](-?\d{1,12}_[A-Z]{3})["']/g;
const SUBSCRIPTION = /\bsubscribe\(\s*["']?(-?\d{1,12})["']?\s*,\s*["']([A-Z]{3})["']/g;

/** The `symbols` argument, by bare upper-case symbol. */
export function readTies(symbols: Record<string, string> = {}): Map<string, string> {
  const ties = new Map<string, string>();
  for (const [symbol, given] of Object.entries(symbols)) {
    const text = given.trim().toUpperCase();
    const key = text.includes('_') ? text : priceKey(text, 'NSE');
    if (!PRICE_KEY.test(key)) throw invalidInput(`symbols: ${quote(given, 40)} is not a price key, like 2885_NSE.`);
    const name = withoutSeries(symbol.trim().toUpperCase());
    if ((ties.get(name) ?? key) !== key) throw invalidInput(`symbols ties ${quote(name, 40)} to two keys. Keep one.`);
    ties.set(name, key);
  }
  return ties;
}

/** BlinkX's own example reads the store without subscribing, so the keys that a call names are filled beforehand. */
export function namedKeys(code: string, ties: Map<string, string>): string[] {
  const literals = [...code.matchAll(KEY_LITERAL)].map(([, key = '']) => key);
  const subscribed = [...code.matchAll(SUBSCRIPTION)].map(([, scrip = '', exchange = '']) => priceKey(scrip, exchange));
  return [...new Set([...ties.values(), ...literals, ...subscribed])].filter((key) => PRICE_KEY.test(key));
}
