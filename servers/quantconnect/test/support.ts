import { connect, type SentRequest, type TestSetup } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import server from '../src/main.ts';

export const quantconnect = (setup?: TestSetup) => connect(server, setup);

export const NO_KEYS = { QUANTCONNECT_USER_ID: undefined, QUANTCONNECT_API_TOKEN: undefined };

/** A server with no keys that may read a new folder of these files. */
export async function withFiles(files: Record<string, unknown>) {
  const texts = Object.entries(files).map(([name, held]) => [
    name,
    typeof held === 'string' ? held : JSON.stringify(held),
  ]);
  const folder = scratchFolder(Object.fromEntries(texts));
  return { folder, ...(await quantconnect({ args: ['--allow-dir', folder], env: NO_KEYS })) };
}

export const sent = (requests: SentRequest[], route: string) =>
  requests.filter(({ path }) => path === `/api/v2/${route}`).map(({ body }) => JSON.parse(body));

export const ok = (body: object) => Response.json({ ...body, success: true });

export const SPY = { value: 'SPY', id: 'SPY R735QTJ8XC9X', securityType: 1 };

const day = (number: number) => new Date(Date.UTC(2024, 0, number, 15)).toISOString();

type Fill = [quantity: number, price: number, fee?: number, onDay?: number];

/** Order `id`, made on that day of January 2024, as the API gives it with these fills. */
export function order(id: number, { securityType, ...symbol }: typeof SPY, fills: Fill[], rest: object = {}) {
  const quantity = fills.reduce((total, [part]) => total + part, 0);
  const { priceCurrency = 'USD' } = rest as { priceCurrency?: string };
  const events = fills.map(([fillQuantity, fillPrice, fee, onDay = id], index) => ({
    orderId: id,
    symbol: symbol.id,
    time: Date.parse(day(onDay)) / 1000,
    status: index === fills.length - 1 ? 'filled' : 'partiallyFilled',
    fillQuantity,
    fillPrice,
    fillPriceCurrency: priceCurrency,
    ...(fee && { orderFeeAmount: fee, orderFeeCurrency: 'USD' }),
  }));
  const price = fills.reduce((total, [part, at]) => total + part * at, 0) / quantity || 0;
  return {
    id,
    symbol,
    securityType,
    type: 0,
    status: 3,
    time: day(id),
    quantity,
    price,
    priceCurrency,
    events,
    ...rest,
  };
}

/** The rows under `key` of every page of a call. */
export async function allRows(call, tool: string, args: object, key: string) {
  const rows = [];
  let cursor: string | undefined;
  do {
    const page = await call(tool, { ...args, cursor });
    rows.push(...records(page[key]));
    cursor = page.next_cursor;
  } while (cursor);
  return rows;
}

/** The closed trade that LEAN would report for what `exit` closed of `entry`. */
export const leanTrade = (entry, exit, figures: object) => ({
  symbol: entry.symbol,
  direction: entry.quantity > 0 ? 0 : 1,
  quantity: Math.abs(exit.quantity),
  entryTime: entry.time,
  entryPrice: entry.price,
  exitTime: exit.time,
  exitPrice: exit.price,
  ...figures,
});

/** A result file of an account in USD. Its orders have no events, as in the website's download. */
export const leanResult = (orders, closedTrades) => ({
  orders: orders.map(({ events, ...rest }) => ({ ...rest, lastFillTime: rest.time })),
  statistics: {},
  algorithmConfiguration: { accountCurrency: 'USD' },
  totalPerformance: {
    closedTrades,
    tradeStatistics: closedTrades[0] && {
      totalNumberOfTrades: closedTrades.length,
      totalProfitLoss: closedTrades.reduce((total, { profitLoss }) => total + profitLoss, 0),
    },
  },
});

/** A chart of one series, from its values by date. */
export const chartOf = (series: string, values: Record<string, number>) => ({
  series: { [series]: { values: Object.entries(values).map(([date, value]) => [Date.parse(date) / 1000, value]) } },
});

/** The text of a result's picture, in a test where the SVG stands in for the PNG. */
export const wordsIn = ({ content }) =>
  Buffer.from(content[1].data, 'base64')
    .toString()
    .replace(/<[^>]+>/g, ' ');
