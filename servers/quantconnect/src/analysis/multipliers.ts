import { exchangeCodeOf, rootOf, type Security } from '../lean/security.ts';

/** By root or ticker, in upper case. */
export type GivenMultipliers = Record<string, number>;

/** From LEAN's symbol properties database. No result or reply carries them. */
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
  }),
);
const USA = 1;
const LINEAR_CONTRACT = /(USDT|USDC|BUSD)$/;

function knownMultiplier(security: Security): number | undefined {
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

/** A coin-margined contract's profit is not a multiple of its change in price, so no multiplier can mend it. */
export const isInverse = (security: Security) => security.market === 'crypto_future' && security.ticker.endsWith('USD');

/** A root that also names a stock, as CL does, stands only for its contracts. */
function givenMultiplier(security: Security, given: Map<string, number>): number | undefined {
  return security.market === 'equity' ? undefined : (given.get(security.ticker) ?? given.get(rootOf(security)));
}

/** Null where it is unknown. */
export function multiplierFinder(multipliers: GivenMultipliers): (security: Security) => number | null {
  const given = new Map(Object.entries(multipliers));
  const found = new Map<string, number | null>();
  return (security) => {
    if (!found.has(security.id)) {
      const multiplier = givenMultiplier(security, given) ?? knownMultiplier(security);
      found.set(security.id, isInverse(security) ? null : (multiplier ?? null));
    }
    return found.get(security.id) ?? null;
  };
}
