import { z } from 'zod';

const MAX_TEXT_LENGTH = 4100;
const MAX_WAIT_MS = 1e12;
const LEVELS: unknown[] = ['debug', 'info', 'warning', 'error', 'critical'];

const text = z.string().max(MAX_TEXT_LENGTH);
const name = z.string().max(200);

const strategyError = z.object({ type: name, message: text, line: z.int().nullable(), traceback: text });
export type StrategyError = z.output<typeof strategyError>;

const keywords = z
  .record(name, z.union([name, z.number(), z.boolean()]))
  .refine((given) => Object.keys(given).length <= 50);

const SDK_CALLS = [
  'place_order',
  'modify_order',
  'cancel_order',
  'orders',
  'order_history',
  'trades',
  'order_trades',
  'positions',
  'holdings',
  'margins',
  'historical_data',
] as const;
export type SdkCall = (typeof SDK_CALLS)[number];

const QUOTE_CALLS = ['ltp', 'ohlc', 'quote'] as const;
export type QuoteCall = (typeof QUOTE_CALLS)[number];
const MAX_QUOTES = 500;

type StepMessage = ['log', level: string, text: string] | ['wait', milliseconds: number | null];

/** A replay sends these two for every price, so they are checked by hand, which is quicker than a schema. */
function isStepMessage(json: unknown[]): json is StepMessage {
  const [type, first, second] = json;
  if (type === 'wait') return first === null || (typeof first === 'number' && first >= 1 && first <= MAX_WAIT_MS);
  return type === 'log' && LEVELS.includes(first) && typeof second === 'string' && second.length <= MAX_TEXT_LENGTH;
}

/** Every other message that the sandbox may send. A strategy can forge any, but gains nothing that its API does not give. */
const SCHEMAS = {
  spin: z.tuple([z.literal('spin')]),
  start: z.tuple([z.literal('start')]),
  subscribe: z.tuple([z.literal('subscribe'), name, name]),
  unsubscribe: z.tuple([z.literal('unsubscribe'), name, name]),
  order: z.tuple([z.literal('order'), keywords]),
  sdk: z.tuple([z.literal('sdk'), z.enum(SDK_CALLS), keywords]),
  quotes: z.tuple([z.literal('quotes'), z.enum(QUOTE_CALLS), z.array(name).max(MAX_QUOTES)]),
  end: z.tuple([z.literal('end'), strategyError.nullable()]),
};

export type Message = StepMessage | z.output<(typeof SCHEMAS)[keyof typeof SCHEMAS]>;

const SCHEMA_BY_TYPE = new Map<unknown, z.ZodType<Message>>(Object.entries(SCHEMAS));

export function readMessage(line: string): Message | undefined {
  try {
    const json: unknown = JSON.parse(line);
    if (!Array.isArray(json)) return undefined;
    return isStepMessage(json) ? json : SCHEMA_BY_TYPE.get(json[0])?.parse(json);
  } catch {
    return undefined;
  }
}
