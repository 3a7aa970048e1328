/** What differs between exchanges and cannot be generated. Check each table when ccxt is upgraded. */

/** ccxt names these exchanges' coins from their currency list. The others are spared that request. */
export const NEEDS_CURRENCIES = ['bitso', 'hyperliquid', 'kraken', 'latoken', 'lighter', 'nado', 'ndax'];

/** Exchanges whose futures are a separate class in ccxt. */
export const FUTURES_CLASS: Readonly<Record<string, string>> = { kraken: 'krakenfutures' };

/** ccxt's method for open interest gives Bybit's of the last full hour, and it has none for Kraken. */
export const OPEN_INTEREST_IN_TICKER = ['bybit', 'krakenfutures'];

/** Binance's own weight for one unit of ccxt's cost, by origin. */
export const WEIGHT_PER_COST: Readonly<Record<string, number>> = {
  'https://api.binance.com': 5,
  'https://fapi.binance.com': 1,
  'https://dapi.binance.com': 1,
};

/** Every read of Hyperliquid is a POST to /info. These are the types that public data needs. */
export const HYPERLIQUID_READS = [
  { type: 'spotMeta', fields: [], weight: 20 },
  { type: 'perpDexs', fields: [], weight: 20 },
  { type: 'metaAndAssetCtxs', fields: ['dex'], weight: 20 },
  { type: 'spotMetaAndAssetCtxs', fields: [], weight: 20 },
  { type: 'l2Book', fields: ['coin'], weight: 2 },
  { type: 'recentTrades', fields: ['coin'], weight: 21 },
  { type: 'candleSnapshot', fields: ['req'], weight: 37 },
  { type: 'fundingHistory', fields: ['coin', 'startTime', 'endTime'], weight: 45 },
];

/**
 * How an exchange counts a derivative's size. `face` is the base coin on a linear contract and the quote coin on an
 * inverse one. `contracts` is that, divided by the contract's size.
 */
export type Unit = 'base' | 'face' | 'contracts';
export type Figure = 'book' | 'trades' | 'candles' | 'openInterest';

/** ccxt passes sizes on in each exchange's own unit. A figure that is not listed here is in an unknown one. */
export const UNITS: Readonly<Record<string, Partial<Record<Figure, Unit>>>> = {
  binance: { book: 'contracts', trades: 'contracts', candles: 'base', openInterest: 'contracts' },
  blofin: { book: 'contracts', trades: 'contracts', candles: 'base' },
  bybit: { book: 'face', trades: 'face', candles: 'base', openInterest: 'face' },
  coinbase: { book: 'contracts', trades: 'contracts' },
  deribit: { book: 'face', trades: 'face', candles: 'base', openInterest: 'face' },
  gate: { book: 'contracts', trades: 'contracts', candles: 'contracts' },
  hitbtc: { openInterest: 'contracts' },
  htx: { book: 'contracts', openInterest: 'contracts' },
  hyperliquid: { openInterest: 'base' },
  krakenfutures: { book: 'contracts', trades: 'contracts', openInterest: 'contracts' },
  kucoin: { book: 'contracts', trades: 'contracts', openInterest: 'contracts' },
  mexc: { book: 'contracts', trades: 'contracts', candles: 'contracts' },
  okx: { book: 'contracts', trades: 'contracts', candles: 'base', openInterest: 'contracts' },
  pacifica: { openInterest: 'base' },
  paradex: { openInterest: 'base' },
};
