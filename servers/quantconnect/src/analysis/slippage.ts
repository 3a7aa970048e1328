import { groupBy } from '@marketglass/core/collections';
import { multiply, subtract, sumOrNull } from '@marketglass/core/decimal';
import type { Row } from '@marketglass/toolkit/table';
import { COMPLETE, type Completeness, notice } from '@marketglass/venue-quantconnect';
import { type Fill, isExercise } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import { currencyCell } from './trade-rows.ts';

export function unquotedNote(fills: Fill[]): Completeness {
  const traded = fills.filter(({ order }) => !isExercise(order));
  const unquoted = traded.filter(({ order }) => !order.quote).length;
  return unquoted > 0 && unquoted < traded.length
    ? notice(`slippage leaves out ${unquoted} fills that have no quote.`)
    : COMPLETE;
}

function costsOf({ order, security, price, quantity }: Fill, { multiplierOf }: Books) {
  const multiplier = multiplierOf(security);
  const quote = order.quote ?? price;
  const mid = order.mid ?? null;
  if (multiplier === null) return { value: null, slippage: null, spread: null };
  return {
    value: Math.abs(quote * quantity * multiplier),
    slippage: multiply(subtract(price, quote), quantity, multiplier),
    spread: mid === null ? null : multiply(subtract(quote, mid), quantity, multiplier),
  };
}

/**
 * `cost` is the fill against its side of the quote, and `spread_cost` is that side against the mid. Positive is worse.
 * The rows are by order type, since only a market order could have had that quote.
 */
export function slippage(fills: Fill[], books: Books): Row[] {
  const quoted = fills.filter(({ order }) => order.quote && !isExercise(order));
  return [...groupBy(quoted, ({ order, currency }) => `${order.type} ${currency}`).values()].map((own) => {
    const costs = own.map((fill) => costsOf(fill, books));
    const value = costs.reduce((total, { value }) => total + (value ?? 0), 0);
    const inBasisPoints = (amount: number | null) => amount && Number(((amount / value) * 1e4).toFixed(2));
    const cost = sumOrNull(costs.map(({ slippage }) => slippage));
    const spreadCost = sumOrNull(costs.map(({ spread }) => spread));
    return {
      type: own[0].order.type,
      fills: own.length,
      mean_bps: inBasisPoints(cost),
      cost,
      spread_bps: inBasisPoints(spreadCost),
      spread_cost: spreadCost,
      currency: currencyCell(own[0].currency, books),
    };
  });
}
