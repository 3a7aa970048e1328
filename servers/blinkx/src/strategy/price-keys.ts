import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { PRICE_KEY, priceKey, withoutSeries } from '@marketglass/venue-blinkx';

const KEY_LITERAL = /["'](-?\d{1,12}_[A-Z]{3})["']/g;
const SUBSCRIPTION = /\bsubscribe\(\s*["']?(-?\d{1,12})["']?\s*,\s*["']([A-Z]{3})["']/g;

/** Reads the `symbols` argument into a map from bare upper-case symbol to price key. */
export function readSymbolKeys(symbols: Record<string, string> = {}): Map<string, string> {
  const symbolKeys = new Map<string, string>();
  for (const [symbol, given] of Object.entries(symbols)) {
    const text = given.trim().toUpperCase();
    const key = text.includes('_') ? text : priceKey(text, 'NSE');
    if (!PRICE_KEY.test(key)) throw invalidInput(`symbols: ${quote(given, 40)} is not a price key, like 2885_NSE.`);
    const name = withoutSeries(symbol.trim().toUpperCase());
    if ((symbolKeys.get(name) ?? key) !== key)
      throw invalidInput(`symbols ties ${quote(name, 40)} to two keys. Keep one.`);
    symbolKeys.set(name, key);
  }
  return symbolKeys;
}

/** BlinkX's own example reads the store without subscribing, so the keys that a call names are filled beforehand. */
export function namedKeys(code: string, symbolKeys: Map<string, string>): string[] {
  const literals = [...code.matchAll(KEY_LITERAL)].map(([, key = '']) => key);
  const subscribed = [...code.matchAll(SUBSCRIPTION)].map(([, scrip = '', exchange = '']) => priceKey(scrip, exchange));
  return [...new Set([...symbolKeys.values(), ...literals, ...subscribed])].filter((key) => PRICE_KEY.test(key));
}
