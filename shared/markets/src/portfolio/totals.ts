import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';
import type { LedgerType } from '../model/ledger.ts';
import { isDollar } from './conversions.ts';
import { type HeldPosition, type Holding, isMeasurable } from './holdings.ts';
import type { Subtotal } from './profit.ts';

/** The sum of the values that are known. Null, and never zero, if there are values and none of them is. */
export function sumKnown(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 && values.length > 0 ? null : sum(known);
}

export interface AssetTotal {
  asset: string;
  quantity: number | null;
  value: number | null;
}

/** Stands for the wallets whose value is known but not their contents. Like `dust`, no coin is written this way. */
const NOT_ITEMIZED = 'not itemized';

const bySize = (a: number | null, b: number | null) => Math.abs(b ?? 0) - Math.abs(a ?? 0);

/** Each asset over all wallets, largest first. Those worth less than `dustLimit` are summed in one row. */
export function assetTotals(holdings: Holding[], dustLimit: number): AssetTotal[] {
  const groups = groupBy(holdings, ({ asset, isValueOnly }) => (isValueOnly ? NOT_ITEMIZED : asset));
  const totals = [...groups].map(([asset, rows]) => ({
    asset,
    quantity: asset === NOT_ITEMIZED ? null : sum(rows.map(({ quantity }) => quantity)),
    value: sumKnown(rows.map(({ value }) => value)),
  }));
  const isDust = ({ value }: AssetTotal) => value !== null && Math.abs(value) < dustLimit;
  const dust = totals.filter(isDust);
  const dustRow = { asset: 'dust', quantity: null, value: sumKnown(dust.map(({ value }) => value)) };
  const rows = [...totals.filter((total) => !isDust(total)), ...(dust.length > 0 ? [dustRow] : [])];
  return rows.sort((a, b) => Number(a.value === null) - Number(b.value === null) || (b.value ?? 0) - (a.value ?? 0));
}

/** In the coin, apart from `netValue`. `long` and `short` are both unsigned. */
export interface Exposure {
  asset: string;
  spot: number;
  long: number;
  short: number;
  net: number;
  netValue: number | null;
}

interface Stake {
  asset: string;
  kind: string;
  coins: number;
  value: number | null;
}

function stakesOf(holdings: Holding[], positions: HeldPosition[]): Stake[] {
  const held = holdings
    .filter(({ isValueOnly, asset }) => !isValueOnly && !isDollar(asset))
    .map(({ asset, quantity, value, lot }) => ({
      asset: lot?.asset ?? asset,
      kind: 'spot',
      coins: multiply(quantity, lot?.size ?? 1),
      value,
    }));
  const traded = positions.filter(isMeasurable).map(({ position, listed, basePrice }) => ({
    asset: listed?.lot?.asset ?? listed?.base ?? position.symbol,
    kind: position.side,
    coins: multiply(position.quantity ?? 0, listed?.lot?.size ?? 1),
    value: basePrice === null ? null : multiply(position.quantity ?? 0, basePrice),
  }));
  return [...held, ...traded];
}

/** Venues' prices differ a little. The net is valued at their weighted mean, so that a full hedge is worth nothing. */
function valueOfNet(net: number, stakes: Stake[]): number | null {
  const priced = stakes.filter(({ value }) => value !== null);
  const grossValue = sum(priced.map(({ value }) => Math.abs(value ?? 0)));
  return divide(multiply(net, grossValue), sum(priced.map(({ coins }) => Math.abs(coins))));
}

/** Each coin's holdings and positions together, largest first. Dollars and dust are left out. */
export function exposures(holdings: Holding[], positions: HeldPosition[], dustLimit: number): Exposure[] {
  return [...groupBy(stakesOf(holdings, positions), ({ asset }) => asset)]
    .map(([asset, stakes]) => {
      const coinsOf = (wanted: string) => sum(stakes.filter(({ kind }) => kind === wanted).map(({ coins }) => coins));
      const sizes = { spot: coinsOf('spot'), long: coinsOf('long'), short: coinsOf('short') };
      const net = sum([sizes.spot, sizes.long, -sizes.short]);
      return { asset, ...sizes, net, netValue: valueOfNet(net, stakes) };
    })
    .filter(({ long, short, netValue }) => long > 0 || short > 0 || Math.abs(netValue ?? Infinity) >= dustLimit)
    .sort((a, b) => bySize(a.netValue, b.netValue));
}

/** Costs and withdrawals are positive when paid. A figure is null if none of its amounts has a price. */
export function profitTotals(subtotals: Subtotal[]) {
  const totalOf = (types: LedgerType[], sign: 1 | -1) => {
    const total = sumKnown(subtotals.filter(({ type }) => types.includes(type)).map(({ value }) => value));
    return total === null || sign === 1 ? total : subtract(0, total);
  };
  return {
    realizedPnl: totalOf(['realized_pnl'], 1),
    feesPaid: totalOf(['fee'], -1),
    fundingPaid: totalOf(['funding'], -1),
    netPnl: totalOf(['realized_pnl', 'fee', 'funding'], 1),
    deposits: totalOf(['deposit'], 1),
    withdrawals: totalOf(['withdrawal'], -1),
  };
}
