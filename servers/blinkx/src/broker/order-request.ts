// Reads an order's keywords, as `func_place_order` and the SDK both spell them.
import { quote } from '@marketglass/core/secrets';
import { type OrderRequest, type OrderTerms, Refusal } from './model.ts';

export type Keywords = Record<string, string | number | boolean>;

const MAX_SHARES = 1e9;
const MAX_TTL_MINUTES = 1440;
const ORDER_EXCHANGES = ['nse', 'bse', 'nfo', 'bfo', 'cds', 'mcx', 'ncd', 'mfo'];
const KNOWN_KEYWORDS = [
  'tradingsymbol',
  'exchange',
  'transaction_type',
  'order_type',
  'quantity',
  'price',
  'trigger_price',
  'product',
  'validity',
  'validity_ttl',
  'variety',
  'tag',
];
/** These change nothing about how an order fills on paper. */
const IGNORED_KEYWORDS = ['disclosed_quantity', 'session_id'];

function oneOf<const Word extends string>(name: string, given: unknown, words: Word[]): Word {
  const word = words.find((known) => known === String(given).trim().toLowerCase());
  if (word) return word;
  const shown = given === undefined ? 'none' : quote(given, 40);
  throw new Refusal(`${name} must be ${words.map((known) => known.toUpperCase()).join(' or ')} (given ${shown}).`);
}

const amountOf = (given: unknown) => (typeof given === 'boolean' ? Number.NaN : Number(given));

function wholeNumber(name: string, given: unknown, max: number): number {
  const count = amountOf(given);
  if (Number.isInteger(count) && count >= 1 && count <= max) return count;
  throw new Refusal(`${name} must be a whole number from 1 to ${max} (given ${quote(given ?? 'none', 40)}).`);
}

function priceOf(name: string, given: unknown, type: string): number {
  const price = amountOf(given);
  if (price > 0 && price < 1e15) return price;
  throw new Refusal(
    `The order type ${type.toUpperCase()} needs a ${name} above 0 (given ${quote(given ?? 'none', 40)}).`,
  );
}

export const readVariety = (given: unknown) => oneOf('variety', given, ['regular', 'amo']);

function readPrices({ order_type, price, trigger_price }: Partial<Keywords>) {
  // The SDK's replies give 0 for an unused price, and code sends that back.
  const hasTrigger = trigger_price !== undefined && amountOf(trigger_price) !== 0;
  const impliedStop = price ? 'sl' : 'sl-m';
  const impliedPlain = price === undefined ? 'market' : 'limit';
  const implied = hasTrigger ? impliedStop : impliedPlain;
  const type = oneOf('order_type', order_type ?? implied, ['limit', 'market', 'sl', 'sl-m']);
  const isStop = type === 'sl' || type === 'sl-m';
  if (hasTrigger && !isStop) throw new Refusal('trigger_price goes with the order types SL and SL-M.');
  return {
    type,
    limit: type === 'limit' || type === 'sl' ? priceOf('price', price, type) : null,
    trigger: isStop ? priceOf('trigger_price', trigger_price, type) : null,
  };
}

/** Throws a `Refusal` if the order is malformed. */
export function parseOrder(keywords: Partial<Keywords>): OrderRequest {
  const { tradingsymbol, exchange, product, validity: givenValidity = 'DAY', variety = 'regular', tag } = keywords;
  const unknownKeyword = Object.keys(keywords).find(
    (name) => ![...KNOWN_KEYWORDS, ...IGNORED_KEYWORDS].includes(name) && keywords[name] !== 0,
  );
  if (unknownKeyword) {
    throw new Refusal(`The paper broker has no ${quote(unknownKeyword, 40)}. It takes ${KNOWN_KEYWORDS.join(', ')}.`);
  }
  if (tradingsymbol === undefined || tradingsymbol === '') throw new Refusal('tradingsymbol is required.');
  const side = oneOf('transaction_type', keywords.transaction_type, ['buy', 'sell']);
  const quantity = wholeNumber('quantity', keywords.quantity, MAX_SHARES);
  const prices = readPrices(keywords);
  const validity = oneOf('validity', givenValidity, ['day', 'ioc', 'ttl']);
  if (validity === 'ioc' && prices.trigger !== null) throw new Refusal('A stop order cannot be IOC.');
  if (validity !== 'ttl' && keywords.validity_ttl) throw new Refusal('validity_ttl goes with the validity TTL.');
  return {
    symbol: String(tradingsymbol).trim(),
    exchange: exchange === undefined ? undefined : oneOf('exchange', exchange, ORDER_EXCHANGES).toUpperCase(),
    side,
    quantity,
    ...prices,
    product: product === undefined ? undefined : oneOf('product', product, ['cnc', 'mis', 'nrml', 'mtf']),
    validity,
    ttlMinutes: validity === 'ttl' ? wholeNumber('validity_ttl', keywords.validity_ttl, MAX_TTL_MINUTES) : null,
    variety: readVariety(variety),
    tag: tag === undefined ? null : String(tag),
  };
}

/** An order's terms with the changes of a `modify_order` call. Its symbol, side and product cannot change. */
export function parseChanges(terms: OrderTerms, changes: Partial<Keywords>): OrderTerms {
  const { order_type = terms.type, validity = terms.validity } = changes;
  const staysStop = /^sl/i.test(String(order_type).trim());
  const { quantity, type, limit, trigger, ...changed } = parseOrder({
    tradingsymbol: terms.symbol,
    transaction_type: terms.side,
    quantity: changes.quantity ?? terms.quantity,
    order_type,
    price: changes.price ?? terms.limit ?? undefined,
    trigger_price: staysStop ? (changes.trigger_price ?? terms.trigger ?? undefined) : changes.trigger_price,
    validity,
    validity_ttl: /^ttl$/i.test(String(validity).trim()) ? (terms.ttlMinutes ?? undefined) : undefined,
  });
  return { ...terms, quantity, type, limit, trigger, validity: changed.validity, ttlMinutes: changed.ttlMinutes };
}
