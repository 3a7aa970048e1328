import { numberIn } from '@marketglass/markets/simulation/series';

const MAX_PAGE = 100;

/** OKX sends every number as text. */
export function success(data: unknown[]): Response {
  const asText = (_key: string, value: unknown) => (typeof value === 'number' ? String(value) : value);
  const headers = { 'content-type': 'application/json' };
  return new Response(JSON.stringify({ code: '0', msg: '', data }, asText), { headers });
}

export function refusal(code: string, msg: string, status = 200): Response {
  return Response.json({ code, msg, data: [] }, { status });
}

/** The newest rows whose key is below `after`. */
export function page<Row>(rows: Row[], query: URLSearchParams, keyOf: (row: Row) => string | number): Response {
  const after = query.get('after');
  const older = rows.filter((row) => !after || BigInt(keyOf(row)) < BigInt(after));
  const newestFirst = older.sort((a, b) => Number(BigInt(keyOf(b)) - BigInt(keyOf(a))));
  return success(newestFirst.slice(0, Math.min(MAX_PAGE, numberIn(query, 'limit', MAX_PAGE))));
}

/** Ids grow with time and, like OKX's own, are too large for a double. */
export const idAt = (time: number, serial = 0) => `${time}${String(serial).padStart(6, '0')}`;

export const rounded = (amount: number, decimals = 8) => Number(amount.toFixed(decimals));
