import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { exchangeCodeOf, rootOf, type Security } from '@marketglass/venue-quantconnect/lean';

/** The contract sizes that a user gave, by root or ticker in upper case. */
export type GivenMultipliers = Record<string, number>;

/** The multipliers of futures, from LEAN's symbol properties database. No result or reply carries them. */
const FUTURES = new Map(
  Object.entries({
    ES: 50,
    MES: 5,
    NQ: 20,
    MNQ: 2,
    YM: 5,
    MYM: 0.5,
    RTY: 50,
    M2K: 5,
    VX: 1000,
    CL: 1000,
    MCL: 100,
    NG: 10_000,
    GC: 100,
    MGC: 10,
    SI: 5000,
    ZC: 5000,
    ZN: 1000,
    ZB: 1000,
    '6E': 125_000,
    BTC: 5,
    MBT: 0.1,
    DC: 2000,
    GDK: 2000,
    CSC: 20_000,
    CB: 20_000,
    DY: 44_000,
    GNF: 44_000,
  }),
);
const USA = 1;
const LINEAR_CONTRACT = /(USDT|USDC|BUSD)$/;

export function knownMultiplier(security: Security): number | undefined {
  switch (security.market) {
    case 'equity':
    case 'forex':
    case 'crypto':
    case 'custom_data':
      return 1;
    case 'option':
    case 'index_option':
      return (exchangeCodeOf(security) ?? USA) === USA ? 100 : undefined;
    case 'future':
    case 'future_option':
      return FUTURES.get(rootOf(security));
    case 'crypto_future':
      return LINEAR_CONTRACT.test(security.ticker) ? 1 : undefined;
    case null:
      // LEAN writes a continuous future as /ES.
      return security.ticker.startsWith('/') ? FUTURES.get(security.ticker.slice(1)) : 1;
    default:
      return undefined;
  }
}

/** A coin-margined contract's profit is not a multiple of its change in price, so no multiplier can give it. */
export const isInverse = (security: Security) => security.market === 'crypto_future' && security.ticker.endsWith('USD');

/** A CSV does not say which tickers are shares, but a currency or coin pair has a longer name. */
export const looksLikeShare = ({ market, ticker }: Security) =>
  market === 'equity' || (market === null && /^[A-Z]{1,5}([./-][A-Z]{1,2})?$/.test(ticker));

/** The securities that a name in `multipliers` stands for. A root that also names a share, as CL does, means its contracts. */
function securitiesNamed(name: string, size: number, traded: Security[]): Security[] {
  const named = traded.filter((security) =>
    [security.ticker, rootOf(security), security.ticker.replace(/^\//, '')].includes(name),
  );
  // The orders CSV does not say which tickers are shares.
  const mayBeShare = ({ market, ticker }: Security) => market === 'equity' || (market === null && ticker[0] !== '/');
  const refusal = (cause: string) => invalidInput(`multipliers names ${quote(name, 40)}, ${cause}. Leave it out.`);
  if (named.some(isInverse)) throw refusal('a coin-margined contract, whose profit no multiplier can give');
  if (!named.every(mayBeShare)) return named.filter((security) => !mayBeShare(security));
  if (named.length === 0) throw refusal('which is not the root or ticker of any order that was read');
  if (size !== 1 && named.some(({ market }) => market === 'equity')) throw refusal('a share, whose multiplier is 1');
  return named;
}

/** The finder gives null where a multiplier is unknown. A given one that cannot be applied is refused. */
export function multiplierFinder(given: GivenMultipliers, traded: Security[]): (security: Security) => number | null {
  const found = new Map<string, number | null>();
  for (const [name, size] of Object.entries(given)) {
    for (const { id, ticker } of securitiesNamed(name, size, traded)) found.set(id, given[ticker] ?? size);
  }
  return (security) => {
    if (!found.has(security.id)) found.set(security.id, knownMultiplier(security) ?? null);
    return found.get(security.id) ?? null;
  };
}
