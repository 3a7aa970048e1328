/** The body of a request to /info. */
export interface Query {
  type: string;
  user?: string;
  dex?: string;
  coin?: string;
  startTime?: number;
  endTime?: number;
  req?: { coin: string; interval: string; startTime: number; endTime: number };
}

/** Replies by `type`. One that gives undefined stands for a request that the venue fails on. */
export type Handlers = Record<string, (query: Query) => unknown>;

/** Hyperliquid sends amounts as decimal text. */
export const text = (amount: number) => String(Number(amount.toFixed(6)));

export const ZERO_HASH = `0x${'0'.repeat(64)}`;

/** The oldest rows from `startTime` to `endTime`, both included. */
export function pageOf<Row extends { time: number }>(rows: Row[], query: Query, size: number): Row[] {
  const { startTime = 0, endTime = Infinity } = query;
  return rows
    .filter(({ time }) => time >= startTime && time <= Math.min(endTime, Date.now()))
    .sort((a, b) => a.time - b.time)
    .slice(0, size);
}
