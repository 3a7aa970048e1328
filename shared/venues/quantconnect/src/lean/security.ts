import { normalizeName } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { readMarket } from './codes.ts';
import { fieldsReader, optionalText, readText } from './fields.ts';
import { interner } from './interning.ts';

export interface Security {
  /** LEAN's permanent id, which survives a change of ticker. The ticker itself where the source has no ids. */
  id: string;
  ticker: string;
  /** `equity`, `option`, `future`... Null where the source does not tell. */
  market: string | null;
}

const symbolFields = fieldsReader('symbol', ['id', 'value']);
const OPTION_TICKER = /^(\S+?) *\d{6}([CP])(\d{8})$/;
const FUTURE_TICKER = /^(\w+?)\d\d[FGHJKMNQUVXZ]\d\d$/;
const CASH_SETTLED_ROOT = /^(SPXW?|XSP|NDXP?|NQX|VIXW?|RUTW?)$/;

/** The last four decimal digits or so of an id's base-36 part hold the security type and the exchange. */
function codesOf(id: string): { type: number; exchange: number } | undefined {
  const digits = /^\S+ ([0-9A-Z]{1,14})(\||$)/.exec(id)?.[1];
  if (!digits) return undefined;
  const tail = [...digits].reduce((rest, digit) => (rest * 36 + Number.parseInt(digit, 36)) % 100_000, 0);
  return { type: tail % 100, exchange: Math.floor(tail / 100) };
}

export const exchangeCodeOf = (security: Security) => codesOf(security.id)?.exchange;

const securities = { byId: interner<Security>(), byTicker: interner<Security>() };

/** An id may come with several tickers and markets. The last is tried first, since a key of all three is slow to build. */
const lastAskedOf = interner<{ ticker: string | null; market: string | null; security?: Security }>();

/** The market is the one in the id, unless the source states it. */
export function securityFromId(id: string, ticker: string | null = null, market: string | null = null): Security {
  const last = lastAskedOf(id, () => ({ ticker, market }));
  if (last.security && last.ticker === ticker && last.market === market) return last.security;
  const security = securities.byId(`${id}\n${ticker}\n${market}`, () => {
    const type = codesOf(id)?.type;
    const marketInId = type === undefined ? null : readMarket(type);
    return { id, ticker: ticker ?? id.split(' ')[0] ?? id, market: market ?? marketInId };
  });
  Object.assign(last, { ticker, market, security });
  return security;
}

/** A ticker's form reveals an option or a future. For any other security the market stays unknown. */
function marketOfTicker(ticker: string): string | null {
  const root = OPTION_TICKER.exec(ticker)?.[1];
  if (root === undefined) return FUTURE_TICKER.test(ticker) ? 'future' : null;
  return FUTURE_TICKER.test(root) ? 'future_option' : CASH_SETTLED_ROOT.test(root) ? 'index_option' : 'option';
}

export const securityFromTicker = (ticker: string): Security =>
  securities.byTicker(ticker, () => ({ id: ticker, ticker, market: marketOfTicker(ticker) }));

export function readSecurity(symbol: unknown, market: string | null): Security {
  const fields = typeof symbol === 'string' && codesOf(symbol) ? { id: symbol, value: null } : symbolFields(symbol);
  const ticker = optionalText(fields.value, 'symbol.value');
  const id = readText(fields.id ?? ticker, 'symbol');
  return securityFromId(id, ticker, market);
}

/** Without its id a security matches none of its other rows, and without its ticker it may go by an old name. */
export function requireIdAndTicker(symbol: unknown): void {
  if (typeof symbol === 'string') return;
  const { id, value } = symbolFields(symbol);
  readText(id, 'symbol.id');
  readText(value, 'symbol.value');
}

/** What an option delivers; undefined for anything else. */
export function readOption({
  id,
  ticker,
}: Security): { isPut: boolean; strike: number; underlying: Security } | undefined {
  const [, root, right, thousandths] = OPTION_TICKER.exec(ticker) ?? [];
  if (!root) return undefined;
  const underlyingId = id.split('|')[1];
  return {
    isPut: right === 'P',
    strike: Number(thousandths) / 1000,
    underlying: underlyingId ? securityFromId(underlyingId, root) : securityFromTicker(root),
  };
}

/** `SPY` for SPY and its options; `ES` for its futures and their options. */
export function rootOf(security: Security): string {
  const { id, ticker, market } = readOption(security)?.underlying ?? security;
  if (market !== 'future') return ticker;
  return FUTURE_TICKER.exec(ticker)?.[1] ?? id.split(' ')[0] ?? ticker;
}

const MAX_SYMBOLS_NAMED = 10;

/** Matches a ticker, an id, or a root with all its contracts, whatever the case and separators. */
export function securityFilter(symbol: string) {
  const wanted = normalizeName(symbol);
  const verdicts = new Map<string, boolean>();
  const roots = new Set<string>();
  return {
    matches(security: Security): boolean {
      const { id, ticker } = security;
      const known = verdicts.get(ticker + id);
      if (known !== undefined) return known;
      const verdict = [ticker, id, rootOf(security)].some((name) => normalizeName(name) === wanted);
      verdicts.set(ticker + id, verdict);
      roots.add(rootOf(security));
      return verdict;
    },
    /** A misspelt symbol must not read as "it was never traded". */
    warnings(): string[] {
      if (roots.size === 0 || [...verdicts.values()].includes(true)) return [];
      const some = quote([...roots].slice(0, MAX_SYMBOLS_NAMED).join(', '), 200);
      return [`Nothing that was read is for ${quote(symbol, 40)}. Its symbols include ${some}.`];
    },
  };
}
