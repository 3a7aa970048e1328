const EXIT_REASONS = ['signal', 'stop_loss', 'trailing_stop', 'take_profit', 'ruin', 'open'] as const;
export type ExitReason = (typeof EXIT_REASONS)[number];

export interface Trade {
  /** Its market's place in the study. */
  market: number;
  /** Negative for a short. */
  quantity: number;
  entryTime: number;
  entryPrice: number;
  /** For a position still open, the last bar and its close. */
  exitTime: number;
  exitPrice: number;
  /** After fees and funding. */
  pnl: number;
  reason: ExitReason;
}

const NUMBERS = ['market', 'quantity', 'entryTime', 'entryPrice', 'exitTime', 'exitPrice', 'pnl'] as const;
const WIDTH = NUMBERS.length + 1;

/** Trades as one block of numbers, which is cheap to pass between threads and to keep. */
export function packTrades(trades: readonly Trade[]): Float64Array {
  const packed = new Float64Array(trades.length * WIDTH);
  for (const [index, trade] of trades.entries()) {
    packed.set([...NUMBERS.map((key) => trade[key]), EXIT_REASONS.indexOf(trade.reason)], index * WIDTH);
  }
  return packed;
}

export const countTrades = (packed: Float64Array) => packed.length / WIDTH;

export const firstTrades = (packed: Float64Array, count: number) => packed.subarray(0, count * WIDTH);

export function unpackTrade(packed: Float64Array, index: number): Trade {
  const numbers = Object.fromEntries(NUMBERS.map((key, place) => [key, packed[index * WIDTH + place]]));
  return { ...numbers, reason: EXIT_REASONS[packed[index * WIDTH + NUMBERS.length]!] } as Trade;
}
