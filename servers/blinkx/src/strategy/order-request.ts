import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Side } from '@marketglass/markets/model/order';

/** The keywords of one `func_place_order` call. */
export type OrderKeywords = Record<string, string | number | boolean>;

export interface OrderRequest {
  symbol: string;
  /** Undefined where the order names none. */
  exchange: string | undefined;
  side: Side;
  quantity: number;
  /** Null for a market order. */
  limit: number | null;
  product: string;
  validity: 'day' | 'ioc';
  variety: 'regular' | 'amo';
  tag: string | null;
}

const MAX_SHARES = 1e9;
const ORDER_EXCHANGES = ['nse', 'bse', 'nfo', 'bfo', 'cds', 'mcx', 'ncd', 'mfo'];
const KNOWN_KEYWORDS = [
  'tradingsymbol',
  'exchange',
  'transaction_type',
  'order_type',
  'quantity',
  'price',
  'product',
  'validity',
  'variety',
  'tag',
];
/** These change nothing about how an order fills on paper. */
const IGNORED_KEYWORDS = ['disclosed_quantity', 'session_id'];

function oneOf<const Word extends string>(name: string, given: unknown, words: Word[]): Word {
  const word = words.find((known) => known === String(given).trim().toLowerCase());
  if (word) return word;
  const shown = given === undefined ? 'none' : quote(given, 40);
  throw invalidInput(`${name} must be ${words.map((known) => known.toUpperCase()).join(' or ')} (given ${shown}).`);
}

const amountOf = (given: unknown) => (typeof given === 'boolean' ? Number.NaN : Number(given));

/** Throws the reason for which a broker would reject the order. */
export function parseOrder(keywords: OrderKeywords): OrderRequest {
  const {
    tradingsymbol,
    exchange,
    transaction_type,
    quantity,
    price,
    product = 'CNC',
    validity = 'DAY',
    variety = 'regular',
    tag,
  } = keywords;
  const unknownKeyword = Object.keys(keywords).find(
    (name) => ![...KNOWN_KEYWORDS, ...IGNORED_KEYWORDS].includes(name) && keywords[name] !== 0,
  );
  if (unknownKeyword)
    throw invalidInput(`The paper broker has no ${quote(unknownKeyword, 40)}. It takes ${KNOWN_KEYWORDS.join(', ')}.`);
  if (tradingsymbol === undefined || tradingsymbol === '') throw invalidInput('tradingsymbol is required.');
  const side = oneOf('transaction_type', transaction_type, ['buy', 'sell']);
  const shares = amountOf(quantity);
  if (!Number.isInteger(shares) || shares < 1 || shares > MAX_SHARES) {
    throw invalidInput(
      `quantity must be a whole number from 1 to ${MAX_SHARES} (given ${quote(quantity ?? 'none', 40)}).`,
    );
  }
  const type = oneOf('order_type', keywords.order_type ?? (price === undefined ? 'market' : 'limit'), [
    'limit',
    'market',
  ]);
  const limit = type === 'limit' ? amountOf(price) : null;
  if (limit !== null && !(limit > 0 && limit < 1e15)) {
    throw invalidInput(`A LIMIT order needs a price above 0 (given ${quote(price ?? 'none', 40)}).`);
  }
  return {
    symbol: String(tradingsymbol).trim(),
    exchange: exchange === undefined ? undefined : oneOf('exchange', exchange, ORDER_EXCHANGES).toUpperCase(),
    side,
    quantity: shares,
    limit,
    product: oneOf('product', product, ['cnc', 'mis', 'nrml', 'mtf']),
    validity: oneOf('validity', validity, ['day', 'ioc']),
    variety: oneOf('variety', variety, ['regular', 'amo']),
    tag: tag === undefined ? null : String(tag),
  };
}
