import { numberIn } from '@marketglass/markets/simulation/series';

const DEFAULT_PAGE_SIZE = 20;

function envelope(retCode: number, retMsg: string, result: object): Response {
  return Response.json({ retCode, retMsg, result, retExtInfo: {}, time: Date.now() });
}

export const success = (result: object) => envelope(0, 'OK', result);

/** Bybit's errors come with HTTP 200. */
export const refusal = (code: number, message: string) => envelope(code, message, {});

export const decimal = (amount: number) => String(Number(amount.toFixed(8)));

/** As on Bybit, the cursor is percent-encoded, and every page that has rows carries one, the last too. */
export function page(rows: object[], query: URLSearchParams, maxSize: number): Response {
  const size = numberIn(query, 'limit', DEFAULT_PAGE_SIZE);
  const offset = /^row:(\d+)$/.exec(query.get('cursor') ?? 'row:0')?.[1];
  if (!offset || size > maxSize) return refusal(10001, 'params error: cursor or limit is invalid');
  const list = rows.slice(Number(offset), Number(offset) + size);
  return success({
    list,
    nextPageCursor: list.length > 0 ? encodeURIComponent(`row:${Number(offset) + list.length}`) : '',
  });
}
