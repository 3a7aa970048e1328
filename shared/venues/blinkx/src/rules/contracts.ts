// What a contract's symbol says about it, for when the instrument list lacks it or cannot be had.
import { DAY } from '@marketglass/core/time';
import { type Dated, inForce, startOfDate } from './dated.ts';

export interface ContractName {
  kind: 'future' | 'option';
  underlying: string;
  /** As the symbol spells it: 26JAN for a monthly contract, and 26106 for the week of 6 January. */
  expiryCode: string;
  /** A time on the day of expiry. Null for a monthly contract, whose symbol names no day. */
  expiresAt: number | null;
  strike: number | null;
  isCall: boolean;
  isOnIndex: boolean;
  /** Null where only the instrument list can say. */
  lotSize: number | null;
}

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const WEEKLY_MONTHS = '123456789OND';
/** An underlying may hold digits, so the monthly form, which cannot be mistaken, is tried first. */
const SYMBOL_FORMS = [
  new RegExp(
    `^(?<underlying>.+)(?<expiryCode>\\d\\d(?:${MONTHS.join('|')}))(?:FUT|(?<strike>[\\d.]+)(?<right>CE|PE))$`,
  ),
  /^(?<underlying>NIFTYNXT50|SENSEX50|[A-Z&-]+)(?<expiryCode>\d\d[1-9OND][0-3]\d)(?<strike>[\d.]+)(?<right>CE|PE)$/,
];

const CURRENT_LOTS = {
  NIFTY: 65,
  BANKNIFTY: 30,
  FINNIFTY: 60,
  MIDCPNIFTY: 120,
  NIFTYNXT50: 25,
  SENSEX: 20,
  BANKEX: 30,
};

/** By the month of expiry. */
const INDEX_LOTS: Dated<Record<string, number>> = [
  ['2026-01-01', CURRENT_LOTS],
  ['2025-07-01', { ...CURRENT_LOTS, NIFTY: 75, BANKNIFTY: 35, FINNIFTY: 65, MIDCPNIFTY: 140 }],
  ['2000-01-01', {}],
];
const indexLotsAt = inForce(INDEX_LOTS);

/** The most units that the exchange takes in one order. These hold from 2026-11-02, and change several times a year. */
const FREEZE_QUANTITIES = new Map(
  Object.entries({ NIFTY: 1800, BANKNIFTY: 900, FINNIFTY: 1800, MIDCPNIFTY: 2800, NIFTYNXT50: 600, SENSEX: 1000 }),
);
export const freezeQuantityOf = (underlying: string) => FREEZE_QUANTITIES.get(underlying);

/** Until this date no tick was above five paise, whatever today's instrument list says. */
const WIDER_TICKS_FROM = startOfDate('2025-04-15');
export const tickSizeOn = (time: number, listed: number) => (time < WIDER_TICKS_FROM ? Math.min(listed, 0.05) : listed);

export const isIndexName = (underlying: string) => Object.hasOwn(CURRENT_LOTS, underlying);

function monthOfExpiry(code: string): number {
  const named = MONTHS.indexOf(code.slice(2));
  return Date.UTC(2000 + Number(code.slice(0, 2)), named >= 0 ? named : WEEKLY_MONTHS.indexOf(code.charAt(2)));
}

function dayOfExpiry(code: string): number | null {
  const day = Number(code.slice(3));
  return day > 0 ? monthOfExpiry(code) + (day - 1) * DAY : null;
}

/** Reads a symbol such as NIFTY26JANFUT, NIFTY26JAN26000CE or NIFTY2610626000PE. Undefined for any other. */
export function readContractName(symbol: string): ContractName | undefined {
  const { underlying, expiryCode, strike, right } =
    SYMBOL_FORMS.map((form) => form.exec(symbol)).find(Boolean)?.groups ?? {};
  if (!underlying || !expiryCode) return undefined;
  return {
    kind: right ? 'option' : 'future',
    underlying,
    expiryCode,
    expiresAt: dayOfExpiry(expiryCode),
    strike: Number(strike) || null,
    isCall: right === 'CE',
    isOnIndex: isIndexName(underlying),
    lotSize: indexLotsAt(monthOfExpiry(expiryCode))[underlying] ?? null,
  };
}
