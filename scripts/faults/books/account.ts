// What a simulated account holds, read straight from its simulator and put in our units by code of the judge's own.
import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { NOW } from '../clock.ts';
import type { Row } from '../judge/answer.ts';

/** Each row has only the columns that are checked. */
export interface Books {
  orders: Row[];
  positions: Row[];
  balances: Row[];
  /** Fills and entries go back at least a month. */
  fills: Row[];
  /** Only profit, fees, funding, deposits and withdrawals. A withdrawal includes its fee. */
  entries: Row[];
}

/** A part of a venue's reply. Simulators' replies are trusted, so any field may be read as text or as another part. */
export type Raw = string & { readonly [field: string]: Raw } & Raw[];

export const TODAY = Math.floor(NOW / DAY) * DAY;
/** Some simulators date their account from here. */
export const THIS_HOUR = Math.floor(NOW / HOUR) * HOUR;

type Routes = Record<string, (query: URLSearchParams) => unknown>;

export const listOf = (raw: Raw | undefined): Raw[] => (raw ? Object.values<Raw>(raw) : []);

/** Asks a simulator's route for its reply, and gives the rows at `place` in it. */
export function reader(routes: Routes) {
  return async (path: string, place = '', query: Record<string, string | number> = {}): Promise<Raw[]> => {
    const route = routes[path];
    if (!route) throw new Error(`The simulator has no ${path}.`);
    const reply = route(
      new URLSearchParams(Object.entries(query).map(([name, value]): [string, string] => [name, String(value)])),
    );
    const body = (reply instanceof Response ? await reply.json() : reply) as Raw;
    return listOf(place.split('.').reduce<Raw | undefined>((part, key) => (key ? part?.[key] : part), body));
  };
}

/** No day has more rows than a page holds, so the books need none of the paging that they check. */
export async function dayByDay(read: (from: number, to: number) => Promise<Raw[]>): Promise<Raw[]> {
  const starts = Array.from({ length: 32 }, (_, age) => TODAY - age * DAY);
  return (await Promise.all(starts.map((from) => read(from, from + DAY - 1)))).flat();
}

export const at = (time: unknown) => isoTime(Number(time));
export const lower = (text: unknown) => String(text).toLowerCase();
export const positive = (amount: unknown) => Number(amount) || undefined;
export const sideOf = (size: unknown) => (Number(size) > 0 ? 'long' : 'short');

/** The entries that one of a venue's rows holds, by type. An amount of 0 is no entry. */
export function entries(time: unknown, asset: unknown, amounts: Record<string, unknown>): Row[] {
  return Object.entries(amounts)
    .filter(([, amount]) => Number(amount))
    .map(([type, amount]) => ({ time: at(time), type, asset: String(asset), amount: Number(amount) }));
}
