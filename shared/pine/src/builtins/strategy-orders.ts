import { invalidInput } from '@marketglass/core/errors';
import { OCA_TYPES, type OrderCall } from '../broker/orders.ts';
import type { Side } from '../broker/rounding.ts';
import { readChoice } from '../broker/settings.ts';
import type { BuiltinFunction } from './builtin.ts';
import { brokerFunction } from './strategy-broker.ts';

/** An optional string, which is null when it is `na`. */
type Text = string | null | undefined;

const NA = Number.NaN;
const ALERT = 'string alert_message?, bool disable_alert?';

/** Pine has no infinity: what would be one is `na`. */
const finite = (value: number | undefined) => (Number.isFinite(value) ? (value as number) : NA);
const percentOrAll = (percent: number | undefined) => (Number.isFinite(percent) ? (percent as number) : 100);

function sideOf(direction: Text): Side {
  if (direction === 'long') return 1;
  if (direction === 'short') return -1;
  throw invalidInput('direction must be strategy.long or strategy.short.');
}

function orderFunction(command: OrderCall['command']): BuiltinFunction {
  return brokerFunction(
    `strategy.${command}(string id, string direction, float qty?, float limit?, float stop?, string oca_name?, string oca_type?, string comment?, ${ALERT}) -> void`,
    ({ commands }) =>
      (
        id: Text,
        direction: Text,
        qty?: number,
        limit?: number,
        stop?: number,
        oca?: Text,
        ocaType?: Text,
        comment?: Text,
      ) =>
        commands.place({
          command,
          id: id ?? '',
          side: sideOf(direction),
          quantity: finite(qty),
          limit: finite(limit),
          stop: finite(stop),
          ocaName: oca ?? '',
          ocaType: ocaType ? readChoice('oca_type', ocaType, OCA_TYPES) : 'none',
          comment: comment ?? '',
        }),
  );
}

const EXIT = brokerFunction(
  'strategy.exit(string id, string from_entry?, float qty?, float qty_percent?, float profit?, float limit?, float loss?, ' +
    'float stop?, float trail_price?, float trail_points?, float trail_offset?, string oca_name?, string comment?, ' +
    'string comment_profit?, string comment_loss?, string comment_trailing?, string alert_message?, ' +
    'string alert_profit?, string alert_loss?, string alert_trailing?, bool disable_alert?) -> void',
  ({ commands }) =>
    (
      id: Text,
      fromEntry?: Text,
      qty?: number,
      percent?: number,
      profit?: number,
      limit?: number,
      loss?: number,
      stop?: number,
      trailPrice?: number,
      trailPoints?: number,
      trailOffset?: number,
      ocaName?: Text,
      comment?: Text,
      profitComment?: Text,
      lossComment?: Text,
      trailComment?: Text,
    ) =>
      commands.exit({
        id: id ?? '',
        fromEntry: fromEntry ?? '',
        quantity: finite(qty),
        percent: percentOrAll(percent),
        profit: finite(profit),
        limit: finite(limit),
        loss: finite(loss),
        stop: finite(stop),
        trailPrice: finite(trailPrice),
        trailPoints: finite(trailPoints),
        trailOffset: finite(trailOffset),
        ocaName: ocaName ?? '',
        profitComment: profitComment || comment || '',
        lossComment: lossComment || comment || '',
        trailComment: trailComment || comment || '',
      }),
);

export const STRATEGY_ORDERS: readonly BuiltinFunction[] = [
  orderFunction('entry'),
  orderFunction('order'),
  EXIT,
  brokerFunction(
    'strategy.close(string id, string comment?, float qty?, float qty_percent?, string alert_message?, bool immediately?, bool disable_alert?) -> void',
    ({ commands }) =>
      (id: Text, comment?: Text, qty?: number, percent?: number, _alert?: Text, immediately?: boolean) =>
        commands.close({
          entryId: id ?? '',
          quantity: finite(qty),
          percent: percentOrAll(percent),
          comment: comment ?? '',
          immediately: immediately === true,
        }),
  ),
  brokerFunction(
    'strategy.close_all(string comment?, string alert_message?, bool immediately?, bool disable_alert?) -> void',
    ({ commands }) =>
      (comment?: Text, _alert?: Text, immediately?: boolean) =>
        commands.close({
          entryId: undefined,
          quantity: NA,
          percent: 100,
          comment: comment ?? '',
          immediately: immediately === true,
        }),
  ),
  brokerFunction(
    'strategy.cancel(string id) -> void',
    ({ commands }) =>
      (id: Text) =>
        commands.cancel(id ?? ''),
  ),
  brokerFunction(
    'strategy.cancel_all() -> void',
    ({ commands }) =>
      () =>
        commands.cancelAll(),
  ),
  brokerFunction(
    'strategy.default_entry_qty(float fill_price) -> series float',
    ({ market }) =>
      (price: number) =>
        market.defaultQuantity(market.grid.nearestPrice(price)),
  ),
  // The account is kept in the symbol's own currency.
  brokerFunction('strategy.convert_to_account(float value) -> series float', () => (value: number) => value),
  brokerFunction('strategy.convert_to_symbol(float value) -> series float', () => (value: number) => value),
];
