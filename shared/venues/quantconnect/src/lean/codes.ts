import { normalizeName } from '@marketglass/core/names';
import { readText } from './fields.ts';

/** Each list is indexed by LEAN's number for the word. */
export const ORDER_TYPES = [
  'market',
  'limit',
  'stop_market',
  'stop_limit',
  'market_on_open',
  'market_on_close',
  'option_exercise',
  'limit_if_touched',
  'combo_market',
  'combo_limit',
  'combo_leg_limit',
  'trailing_stop',
] as const;

const MARKETS = [
  'custom_data',
  'equity',
  'option',
  'commodity',
  'forex',
  'future',
  'cfd',
  'crypto',
  'future_option',
  'index',
  'index_option',
  'crypto_future',
];

const STATUSES = [
  'open',
  'open',
  'partially_filled',
  'filled',
  '',
  'canceled',
  'none',
  'rejected',
  'cancel_pending',
  'open',
];
const STATUS_NAMES = {
  new: 'open',
  submitted: 'open',
  updatesubmitted: 'open',
  invalid: 'rejected',
  cancelled: 'canceled',
};

/** LEAN writes an enum as its number or as its name. A code we do not know is labelled and never fails. */
function codeReader(name: string, words: readonly string[], otherNames: Record<string, string> = {}) {
  const known = new Map<unknown, string>(Object.entries(otherNames));
  for (const [code, word] of words.entries()) {
    if (word) for (const key of [code, String(code), word, normalizeName(word)]) known.set(key, word);
  }
  return (value: unknown): string => {
    const word = known.get(value);
    if (word) return word;
    const text = readText(value, name);
    return known.get(normalizeName(text)) ?? `unknown_${text.slice(0, 40)}`;
  };
}

export const readOrderType = codeReader('type', ORDER_TYPES);
export const readMarket = codeReader('securityType', MARKETS, { base: 'custom_data' });
export const readStatus = codeReader('status', STATUSES, STATUS_NAMES);
