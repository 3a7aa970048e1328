import { fieldsReader, isAbsent, Malformed, optionalNumber, optionalText, readMap, readNumber } from './fields.ts';
import { readSecurity, type Security, securityFromId } from './security.ts';

export interface Holding {
  security: Security;
  /** Negative for a short holding. */
  quantity: number | null;
  /** The two prices are in the security's own currency. */
  averagePrice: number | null;
  price: number | null;
  currencySymbol: string;
  /** Converts the security's currency to the account's. The value and the profit are already converted. */
  conversionRate: number;
  value: number | null;
  unrealizedPnl: number | null;
  unrealizedPercent: number | null;
}

interface Cash {
  currency: string;
  amount: number;
  conversionRate: number | null;
  value: number | null;
}

/** LEAN has written the short keys since February 2025, and the long ones before. */
const LONG_KEYS = {
  q: 'quantity',
  a: 'averagePrice',
  p: 'marketPrice',
  v: 'marketValue',
  u: 'unrealizedPnl',
  up: 'unrealizedPnLPercent',
  r: 'conversionRate',
  c: 'currencySymbol',
} as const;
const KEYS = [...Object.entries(LONG_KEYS).flat(), 'symbol'];

const holdingFields = fieldsReader('a holding', KEYS);
const cashFields = fieldsReader('cash', ['amount', 'conversionRate', 'valueInAccountCurrency']);

/** LEAN leaves out a figure that is zero. If a `related` figure shows that it cannot be zero, it is unknown. */
const orZero = (figure: number | null, related: number | null) => figure ?? (related ? null : 0);

function readHolding(id: string, given: unknown): Holding {
  const fields = holdingFields(given);
  if (Object.keys(fields).length > 0 && !KEYS.some((key) => key in fields)) {
    throw new Malformed('a holding has none of the keys that LEAN writes');
  }
  const figure = (key: keyof typeof LONG_KEYS) => optionalNumber(fields[key] ?? fields[LONG_KEYS[key]], LONG_KEYS[key]);
  const value = figure('v');
  const pnl = figure('u');
  const percent = figure('up');
  // The percentage has two decimals, so that of a small profit is zero.
  const isPnlSmall = Math.abs(pnl ?? 0) < 5e-5 * Math.abs(value ?? 0);
  return {
    security: isAbsent(fields.symbol) ? securityFromId(id) : readSecurity(fields.symbol, null),
    quantity: orZero(figure('q'), value || pnl),
    averagePrice: orZero(figure('a'), pnl === value ? 0 : value),
    price: orZero(figure('p'), value),
    currencySymbol: optionalText(fields.c ?? fields.currencySymbol, 'currencySymbol') ?? '$',
    conversionRate: figure('r') ?? 1,
    value: orZero(value, figure('p')),
    unrealizedPnl: orZero(pnl, percent),
    unrealizedPercent: orZero(percent, isPnlSmall ? 0 : pnl),
  };
}

/** LEAN also lists securities that are only watched, which are left out. */
function readHoldings(holdings: unknown): Holding[] {
  return Object.entries(readMap(holdings, 'holdings'))
    .map(([id, holding]) => readHolding(id, holding))
    .filter(({ quantity }) => quantity !== 0);
}

function readCash(cash: unknown): Cash[] {
  return Object.entries(readMap(cash, 'cash')).map(([currency, held]) => {
    const { amount, conversionRate, valueInAccountCurrency } = cashFields(held);
    return {
      currency,
      amount: readNumber(amount, 'amount'),
      conversionRate: optionalNumber(conversionRate, 'conversionRate'),
      value: optionalNumber(valueInAccountCurrency, 'valueInAccountCurrency'),
    };
  });
}

/** A part is null where the source leaves it out, which is not the same as empty. */
export interface Portfolio {
  holdings: Holding[] | null;
  cash: Cash[] | null;
}

export function readPortfolio({ holdings, cash }: { holdings?: unknown; cash?: unknown }): Portfolio {
  const isSent = (part: unknown) => part !== undefined && part !== null;
  return { holdings: isSent(holdings) ? readHoldings(holdings) : null, cash: isSent(cash) ? readCash(cash) : null };
}
