import type { Candle } from '@marketglass/core/bars';
import { SECOND } from '@marketglass/core/time';
import {
  identifier,
  lowerText,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalStep,
  optionalText,
  present,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import { countSent, type Rows, rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

export interface Page<Row> extends Rows<Row> {
  /** Names the next page. It is undefined on the last one. */
  next: string | undefined;
}

const time = z.string().transform(Date.parse).pipe(z.number());
const optionalTime = optionalText.pipe(time.nullable());
const money = z.object({ value: numeric }).transform(({ value }) => value);
const optionalMoney = z
  .object({ value: optionalNumeric })
  .nullish()
  .transform((amount) => amount?.value ?? null);

/** Coinbase kept Celo's first code. */
const asset = upperText.transform((code) => (code === 'CGLD' ? 'CELO' : code));

const moreFields = { has_next: z.boolean(), cursor: optionalText };

/** If more follows but no cursor names it, the first page is read again, which is reported as a repeat. */
const nextOf = (page: { has_next: boolean; cursor: string | null }) =>
  page.has_next ? (page.cursor ?? '') : undefined;

/** A page of the `/v2` API. Only the cursor is taken from `next_uri`, which is never requested as it is. */
function walletPage<Row>(row: z.ZodType<Row>): z.ZodType<Page<Row>> {
  return z
    .object({ data: rowsOf(row), pagination: z.object({ next_uri: optionalText }) })
    .transform(({ data, pagination: { next_uri: uri } }) => ({
      ...data,
      next: uri ? (new URLSearchParams(uri.split('?')[1]).get('starting_after') ?? '') : undefined,
    }));
}

const productFields = {
  product_id: upperText,
  quote_currency_id: asset,
  price: nonZeroNumeric,
  price_percentage_change_24h: optionalNumeric,
  volume_24h: optionalNumeric,
  price_increment: optionalStep,
  base_increment: optionalStep,
  trading_disabled: z.boolean().optional(),
  is_disabled: z.boolean().optional(),
};

const contractTerms = z.object({
  contract_root_unit: asset,
  contract_size: present(nonZeroNumeric),
  contract_expiry: optionalTime,
  funding_interval: optionalText,
  funding_rate: optionalNumeric,
  funding_time: optionalTime,
  index_price: nonZeroNumeric,
});

const product = z.union([
  z.object({ ...productFields, product_type: z.literal('SPOT'), base_currency_id: asset }),
  z.object({ ...productFields, product_type: z.literal('FUTURE'), future_product_details: contractTerms }),
]);
export type Product = z.infer<typeof product>;

export const productsReply = z
  .object({ products: rowsOf(product), pagination: z.object({ has_next: z.boolean().optional() }).nullish() })
  .refine(({ pagination }) => !pagination?.has_next, 'the list is cut short')
  .transform(({ products }) => products);

const candle = z
  .object({ start: numeric, open: numeric, high: numeric, low: numeric, close: numeric, volume: numeric })
  .transform(({ start, open, high, low, close, volume }): Candle => [start * SECOND, open, high, low, close, volume]);

export const candlesReply = z.object({ candles: z.array(candle) }).transform(({ candles }) => candles);

export const keyReply = z.object({
  can_view: z.boolean(),
  can_trade: z.boolean(),
  can_transfer: z.boolean(),
  portfolio_type: optionalText,
});

const account = z.object({
  uuid: identifier,
  currency: asset,
  available_balance: money,
  hold: money,
  type: optionalText,
  platform: optionalText,
});
export type AccountRow = z.infer<typeof account>;

export const accountsReply = z
  .object({ accounts: rowsOf(account), ...moreFields })
  .transform((page) => ({ ...page.accounts, next: nextOf(page) }));

const walletMoney = z.object({ amount: numeric, currency: asset });

const wallet = z.object({ id: identifier, name: present(optionalText), balance: walletMoney });
export type WalletRow = z.infer<typeof wallet>;

export const walletsReply = walletPage(wallet);

const transaction = z.object({
  id: identifier,
  type: lowerText,
  status: lowerText,
  amount: walletMoney,
  created_at: time,
});
export type TransactionRow = z.infer<typeof transaction>;

export const transactionsReply = walletPage(transaction);

export const futuresBalanceReply = z
  .object({
    balance_summary: z
      .object({
        cfm_usd_balance: money,
        unrealized_pnl: money,
        daily_realized_pnl: optionalMoney,
        liquidation_buffer_amount: optionalMoney,
      })
      .nullable(),
  })
  .transform((reply) => reply.balance_summary);

const position = z.object({
  product_id: upperText,
  side: lowerText,
  number_of_contracts: numeric,
  current_price: nonZeroNumeric,
  avg_entry_price: nonZeroNumeric,
  unrealized_pnl: optionalNumeric,
});
export type PositionRow = z.infer<typeof position>;

export const positionsReply = z.object({ positions: rowsOf(position) }).transform(({ positions }) => positions);

const orderTerms = z.object({
  base_size: nonZeroNumeric,
  quote_size: nonZeroNumeric,
  limit_price: nonZeroNumeric,
  stop_price: nonZeroNumeric,
  stop_direction: optionalText,
  stop_trigger_price: nonZeroNumeric,
});

/** An order's terms lie under one key, which names its kind. */
const configuration = z.record(z.string(), orderTerms.nullable()).transform((kinds) => {
  const [first] = Object.entries(kinds).flatMap(([kind, terms]) => (terms ? [{ kind, ...terms }] : []));
  return first;
});

const order = z.object({
  order_id: identifier,
  client_order_id: optionalText,
  product_id: upperText,
  side: z.union([sideField, z.literal('').transform(() => 'unknown_side' as const)]),
  status: lowerText,
  created_time: optionalTime,
  order_configuration: configuration,
  attached_order_configuration: configuration.nullish(),
  trigger_status: optionalText,
  filled_size: optionalNumeric,
  average_filled_price: nonZeroNumeric,
  total_fees: optionalNumeric,
});
export type OrderRow = z.infer<typeof order>;

export const ordersReply = z
  .object({ orders: rowsOf(order), ...moreFields })
  .transform((page) => ({ ...page.orders, next: nextOf(page) }));

const fill = z.object({
  entry_id: identifier,
  order_id: optionalText,
  product_id: upperText,
  trade_time: time,
  trade_type: lowerText,
  side: sideField,
  price: numeric,
  size: numeric,
  size_in_quote: z.boolean(),
  commission: numeric,
});
export type FillRow = z.infer<typeof fill>;

/** It has no `has_next`, and its last page of rows may still carry a cursor. */
export const fillsReply = z
  .object({ fills: rowsOf(fill), cursor: optionalText })
  .transform(({ fills, cursor }) => ({ ...fills, next: cursor && countSent(fills) > 0 ? cursor : undefined }));
