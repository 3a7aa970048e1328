// What a contract's symbol says about it, for when the instrument list lacks it or cannot be had.
import { type Dated, inForce, startOfDate } from './dated.ts';

export interface ContractName {
  kind: 'future' | 'option';
  underlying: string;
  /** As the symbol spells it: 26JAN for a monthly contract, and 26106 for the week of 6 January. */
  expiryCode: string;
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

/** Until this date no tick was above five paise, whatever today's instrument list says. */
const WIDER_TICKS_FROM = startOfDate('2025-04-15');
export const tickSizeOn = (time: number, listed: number) => (time < WIDER_TICKS_FROM ? Math.min(listed, 0.05) : listed);

export const isIndexName = (underlying: string) => Object.hasOwn(CURRENT_LOTS, underlying);

function monthOfExpiry(code: string): number {
  const named = MONTHS.indexOf(code.slice(2));
  return Date.UTC(2000 + Number(code.slice(0, 2)), named >= 0 ? named : WEEKLY_MONTHS.indexOf(code.charAt(2)));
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
    strike: Number(strike) || null,
    isCall: right === 'CE',
    isOnIndex: isIndexName(underlying),
    lotSize: indexLotsAt(monthOfExpiry(expiryCode))[underlying] ?? null,
  };
}
