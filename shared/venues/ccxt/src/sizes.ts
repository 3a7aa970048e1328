import { divide, multiply } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import type { CcxtMarket } from './markets.ts';
import { type Figure, UNITS } from './quirks.ts';
import type { Session } from './session.ts';

type ToBase = (size: number, price: number) => number | null;

/** On spot, and on a linear contract of one coin, every unit is the base coin. */
export const isSizedInBase = ({ contractSize, isInverse }: CcxtMarket) => contractSize === 1 && !isInverse;

/** Turns a size as ccxt gives it into the base coin. Undefined when the exchange's unit is not known. */
export function baseConverter({ spec }: Session, market: CcxtMarket, figure: Figure): ToBase | undefined {
  const unit = UNITS[spec.id]?.[figure];
  if (unit === 'base' || isSizedInBase(market)) return (size) => size;
  const factor = unit === 'face' ? 1 : market.contractSize;
  if (!unit || factor === null) return undefined;
  return (size, price) => (market.isInverse ? divide(multiply(size, factor), price) : multiply(size, factor));
}

export function requireBaseConverter(session: Session, market: CcxtMarket, figure: Figure): ToBase {
  const toBase = baseConverter(session, market, figure);
  if (toBase) return toBase;
  const problem = `The unit in which ${session.name} gives these sizes for ${market.symbol} is not known`;
  throw invalidInput(`${problem}, so they cannot be given in ${market.base}. Use a spot market or another exchange.`);
}
