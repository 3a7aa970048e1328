import { rootOf, type Security } from './security.ts';
import type { Summary } from './summary.ts';

/** The signs that LEAN writes in its statistics. `$` gives USD, LEAN's default, though other dollars share it. */
const CURRENCY_BY_SIGN = new Map(
  Object.entries({ $: 'USD', '€': 'EUR', '₤': 'GBP', '£': 'GBP', '₹': 'INR', '₩': 'KRW', '₮': 'USDT', '₿': 'BTC' }),
);

/** The currencies that LEAN writes as `$`, its default first. */
export const DOLLAR_SIGN_CURRENCIES = ['USD', 'CAD', 'AUD', 'NZD', 'HKD', 'SGD', 'MXN'];

/** A live algorithm has only runtime statistics. */
const signOf = (summary: Summary | null) =>
  /^([^\d\s-]{1,8})-?\d/.exec(summary?.statistics['Total Fees'] ?? summary?.runtimeStatistics.Equity ?? '')?.[1];

/** Whether all that a summary says of the account's currency is `$`. */
export const hasOnlyDollarSign = (summary: Summary) => summary.accountCurrency === null && signOf(summary) === '$';

/** The API and old results give only the currency's sign. A sign such as `¥` names no one currency, and stays as it is. */
export function statedCurrencyOf(summary: Summary | null): string | null {
  const sign = signOf(summary);
  return summary?.accountCurrency ?? (sign ? (CURRENCY_BY_SIGN.get(sign) ?? sign) : null);
}

/** What LEAN's forex, CFD and crypto pairs are quoted in, longest name first. */
const QUOTE_CURRENCIES = [
  'FDUSD PYUSD RLUSD USDT USDC USDE USDP USD1 BUSD TUSD BIDR BKRW IDRT EURT EURI DOGE',
  'USD EUR GBP JPY CHF CAD AUD NZD HKD SGD CNH CZK DKK HUF INR KRW MXN NOK PLN SAR SEK THB TRY ZAR',
  'AED ARS BRL IDR NGN RON RUB UAH XAG BTC ETH BNB BIT DAI DOT PAX SOL TRX UST XRP',
].flatMap((line) => line.split(' '));

/** BTCBUSD is quoted in BUSD but ARBUSD in USD, so these count as the quote only after a base that we know. */
const AMBIGUOUS_QUOTES = ['BUSD', 'TUSD'];
const MIN_PAIR_LENGTH = 5;
const US_SHARE_TICKER = /^[A-Z]{1,5}([./-][A-Z]{1,2})?$/;

function quoteCurrencyOf(ticker: string): string | null {
  if (ticker.length < MIN_PAIR_LENGTH) return null;
  const isQuote = (currency: string) => {
    if (!ticker.endsWith(currency) || ticker === currency) return false;
    const base = ticker.slice(0, -currency.length);
    return !AMBIGUOUS_QUOTES.includes(currency) || (base !== 'USD' && QUOTE_CURRENCIES.includes(base));
  };
  return QUOTE_CURRENCIES.find(isQuote) ?? null;
}

/** The futures in LEAN's symbol properties database that are not priced in USD. */
const FUTURES_BY_CURRENCY = Object.entries({
  EUR: ['FESX', 'FDAX', 'FSDX', 'FDIV', 'FDXS', 'FDXM', 'FSMX', 'FTDX', 'AZ1'],
  JPY: ['AJY', 'CJY', 'ENY', 'M6J', 'NIY', 'TPY', 'NK'],
  CAD: ['ACD', 'ECD', 'M6C'],
  INR: ['NIFTY', 'BANKNIFTY', 'SENSEX'],
  GBP: ['E3G', 'FT1'],
  AUD: ['EAD'],
  CHF: ['M6S'],
  CNH: ['CNH'],
  HKD: ['HSI'],
  KRW: ['KM'],
  NZD: ['ANE'],
  SEK: ['ESK'],
});

/** The currency of a security's prices, where its name tells: the end of a pair, or the root of a future. */
export function currencyInName(security: Security): string | null {
  if (security.market === 'future' || security.market === 'future_option') {
    const root = rootOf(security);
    return FUTURES_BY_CURRENCY.find(([, roots]) => roots.includes(root))?.[0] ?? null;
  }
  const mayBePair = [null, 'forex', 'cfd', 'crypto', 'crypto_future'].includes(security.market);
  return mayBePair ? quoteCurrencyOf(security.ticker.replace(/[/_-]/g, '')) : null;
}

/** Whether a name from the orders CSV has the form of a US share, option or future. */
export const looksUsListed = ({ market, ticker }: Security) =>
  market !== null || ticker.startsWith('/') || US_SHARE_TICKER.test(ticker);
