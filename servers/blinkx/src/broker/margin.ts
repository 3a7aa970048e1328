// The funds that positions and pending orders block. For futures and sold options these are estimates, since the real
// SPAN margin needs the exchange's daily files.
import { isDelivery } from './model.ts';
import type { Amount, Position } from './position.ts';

/** Percents of a position's value. That of a sold option is of its strike. */
export const MARGIN_PCT = { intradayShare: 20, indexContract: 12, otherContract: 20, hedgedOption: 2 };

/** What the position would be if all its pending orders on one side filled. Nothing, unless it would be on that side. */
function exposureOf({ quantity, basis, pending }: Position, side: 'buy' | 'sell'): Amount {
  const held = side === 'buy' ? quantity : -quantity;
  const waiting = pending[side];
  if (held >= 0) return { quantity: held + waiting.quantity, value: Math.abs(basis) + waiting.value };
  const beyond = Math.max(0, held + waiting.quantity);
  return { quantity: beyond, value: beyond && (waiting.value * beyond) / waiting.quantity };
}

function rateOf({ instrument: { kind, contract }, product }: Position): number {
  if (kind === 'share') return isDelivery(product) ? 1 : MARGIN_PCT.intradayShare / 100;
  return (contract?.isOnIndex ? MARGIN_PCT.indexContract : MARGIN_PCT.otherContract) / 100;
}

/** A sold option that a bought one hedges blocks the spread's worst loss and a little more. It uses up `hedges`. */
function soldOptionMargin(position: Position, sold: Amount, hedges: Map<Position, number>): number {
  const { strike = null, family, isCall } = position.instrument.contract ?? {};
  if (strike === null) return sold.value;
  const bare = strike * rateOf(position);
  const offers = [...hedges]
    .filter(([{ instrument }]) => instrument.contract?.family === family && instrument !== position.instrument)
    .map(([hedge, units]) => {
      const worstLoss = Math.max(0, (isCall ? 1 : -1) * ((hedge.instrument.contract?.strike ?? 0) - strike));
      return { hedge, units, perUnit: Math.min(bare, worstLoss + (strike * MARGIN_PCT.hedgedOption) / 100) };
    })
    .sort((a, b) => a.perUnit - b.perUnit);
  let unhedged = sold.quantity;
  let margin = 0;
  for (const { hedge, units, perUnit } of offers) {
    const used = Math.min(units, unhedged);
    hedges.set(hedge, units - used);
    unhedged -= used;
    margin += used * perUnit;
  }
  return margin + unhedged * bare;
}

/** A position blocks enough for the larger of its two sides, so an order that only closes it blocks nothing. */
export function blockedBy(positions: readonly Position[]) {
  const boughtOptions = positions.filter(({ instrument, quantity }) => instrument.contract?.strike && quantity > 0);
  const hedges = new Map(boughtOptions.map((position) => [position, position.quantity]));
  const blocked = { shares: 0, premium: 0, span: 0 };
  for (const position of positions) {
    const long = exposureOf(position, 'buy');
    const short = exposureOf(position, 'sell');
    const { kind } = position.instrument;
    if (kind !== 'option') {
      blocked[kind === 'share' ? 'shares' : 'span'] += Math.max(long.value, short.value) * rateOf(position);
      continue;
    }
    const sold = short.quantity > 0 ? soldOptionMargin(position, short, hedges) : 0;
    if (sold > long.value) blocked.span += sold;
    else blocked.premium += long.value;
  }
  return { ...blocked, total: blocked.shares + blocked.premium + blocked.span };
}
