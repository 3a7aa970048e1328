import { z } from 'zod';

const number = z.number();
const optionalNumber = number.nullable();
const optionalText = z.string().nullable();
const textMap = z.record(z.string(), z.string());

const summary = z.object({
  name: optionalText,
  note: optionalText,
  status: optionalText,
  isFinished: z.literal(true),
  progress: optionalNumber,
  error: optionalText,
  stackTrace: optionalText,
  createdAt: optionalNumber,
  start: optionalNumber,
  end: optionalNumber,
  accountCurrency: optionalText,
  orderCount: optionalNumber,
  parameters: textMap,
  statistics: textMap,
  runtimeStatistics: textMap,
  chartNames: z.array(z.string()),
  tradeTotals: z.object({ count: optionalNumber, wins: optionalNumber, pnl: optionalNumber, fees: optionalNumber }),
  trades: z.array(
    z.object({
      securityId: z.string(),
      entryTime: optionalNumber,
      exitTime: optionalNumber,
      quantity: number,
      pnl: number,
    }),
  ),
});

const event = z.object({
  orderId: number,
  eventId: optionalNumber,
  algorithmId: optionalText,
  place: number,
  securityId: z.string(),
  ticker: optionalText,
  time: number,
  quantity: number,
  price: number,
  currency: optionalText,
  fee: number,
  feeCurrency: optionalText,
  message: optionalText,
});

const order = z
  .object({
    id: z.int(),
    security: z.object({ id: z.string(), ticker: z.string() }),
    type: optionalText,
    status: z.string(),
    quantity: number,
    price: number,
    currency: optionalText,
    limitPrice: optionalNumber,
    triggerPrice: optionalNumber,
    createdAt: number,
    filledAt: optionalNumber,
    tag: optionalText,
    groupId: optionalNumber,
    quote: optionalNumber,
    events: z.array(event).nullable(),
    algorithmId: optionalText,
  })
  .refine(({ id, events }) => (events ?? []).every(({ orderId }) => orderId === id));

/** A block is full unless it is the last, and the last ends where the list does. */
function blockOf<Row>(row: z.ZodType<Row>, start: number, width: number) {
  return z
    .object({ rows: z.array(row).max(width), total: optionalNumber, isLast: z.boolean(), asOf: number })
    .refine(({ rows, total, isLast }) => (isLast ? (total ?? 0) <= start + rows.length : rows.length === width));
}

/** Whether a value that Redis holds with no checksum can be a finished backtest's summary. */
export function isValidSummary(value: unknown): boolean {
  return z.object({ data: summary, asOf: number }).safeParse(value).success;
}

/** Whether a value that Redis holds with no checksum can be the rows of a list from `start` on. */
export function isValidBlock({ noun, width }: { noun: string; width: number }, start: number, value: unknown): boolean {
  if (noun !== 'orders') {
    return blockOf<unknown>(noun === 'lines' ? z.string() : z.looseObject({}), start, width).safeParse(value).success;
  }
  const { data: block } = blockOf(order, start, width).safeParse(value);
  if (!block) return false;
  // Ids count up from 1, so they tell which block this is.
  const ids = block.rows.map(({ id }) => id);
  return new Set(ids).size === ids.length && ids.every((id) => id > start) && (ids[0] ?? 0) <= start + width;
}
