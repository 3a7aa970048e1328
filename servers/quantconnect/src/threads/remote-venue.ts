// A thread makes no request of its own. It asks the main thread, so that every request passes the one gate and store.
import { once } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { isRecord } from '@marketglass/core/collections';
import { type Outcome, serve, type Task, unwrap } from '@marketglass/jobs/thread';
import type { Block, RowList } from '@marketglass/markets/paging/by-offset';
import { type QuantConnectAccount, routes } from '@marketglass/venue-quantconnect';
import { type Context, reporterOf } from '../tools/support/context.ts';

/** Copying this many orders to the thread holds up the main thread for about a millisecond. */
const ROWS_AT_ONCE = 50;

/** Stands for a list that stays on the main thread: a `RowList`, or an array too long to copy at once. */
type Handle = { remote: number } & ({ noun: string; width: number } | { length: number });

const isRowList = (value: unknown): value is RowList<unknown> => isRecord(value) && typeof value.block === 'function';
const isHandle = (value: unknown): value is Handle => isRecord(value) && typeof value.remote === 'number';

/** An answer's lists lie at most this deep, as in `summary.trades`. */
const MAX_DEPTH = 2;

/** A row of a remote list arrives with its id, since the function that gives it cannot cross threads. */
type BlockWithIds = Block<unknown> & { ids: (string | number | null)[] | undefined };

/** Answers a thread's questions about the venue during one call. */
export function serveVenue(context: Context) {
  const lists = new Map<number, RowList<unknown>>();
  const arrays = new Map<number, unknown[]>();
  let handles = 0;

  function withHandles(value: unknown, depth: number): unknown {
    const remote = handles++;
    if (isRowList(value)) {
      lists.set(remote, value);
      return { remote, noun: value.noun, width: value.width };
    }
    if (Array.isArray(value) && value.length > ROWS_AT_ONCE) {
      arrays.set(remote, value);
      return { remote, length: value.length };
    }
    if (!isRecord(value) || depth === MAX_DEPTH) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withHandles(part, depth + 1)]));
  }

  const answer = serve({
    async method(name: keyof QuantConnectAccount, args: unknown[], reportAt: number) {
      if (reportAt >= 0) args[reportAt] = reporterOf(context);
      return withHandles(await Reflect.apply(context.venue[name], context.venue, args), 0);
    },
    async block(remote: number, start: number) {
      const list = lists.get(remote);
      const block = await list?.block(start);
      return { ...block, ids: list?.idOf && block?.rows.map(list.idOf) };
    },
    slice(remote: number, start: number) {
      const array = arrays.get(remote) ?? [];
      if (start + ROWS_AT_ONCE >= array.length) arrays.delete(remote);
      return array.slice(start, start + ROWS_AT_ONCE);
    },
  });
  return async ({ task, reply }: { task: Task; reply: MessagePort }) => {
    reply.postMessage(await answer(task).catch((bug: unknown) => ({ bug })));
    reply.close();
  };
}

/** The venue as a thread sees it. */
export function remoteVenue(port: MessagePort): QuantConnectAccount {
  async function ask<Value>(name: string, ...args: unknown[]): Promise<Value> {
    const { port1, port2: reply } = new MessageChannel();
    port.postMessage({ task: { name, args }, reply }, [reply]);
    const [outcome] = (await once(port1, 'message')) as [Outcome | { bug: unknown }];
    if ('bug' in outcome) throw outcome.bug;
    return unwrap(outcome) as Value;
  }

  function rowList(remote: number, noun: string, width: number): RowList<unknown> {
    const idsOfRows = new WeakMap<object, string | number | null>();
    async function block(start: number) {
      const { ids, ...read } = await ask<BlockWithIds>('block', remote, start);
      for (const [at, row] of read.rows.entries()) if (isRecord(row)) idsOfRows.set(row, ids?.[at] ?? null);
      return read;
    }
    return { noun, width, block, idOf: (row) => (isRecord(row) ? (idsOfRows.get(row) ?? null) : null) };
  }

  async function withLists(value: unknown, depth: number): Promise<unknown> {
    if (isHandle(value)) {
      if ('noun' in value) return rowList(value.remote, value.noun, value.width);
      const rows: unknown[] = [];
      while (rows.length < value.length) rows.push(...(await ask<unknown[]>('slice', value.remote, rows.length)));
      return rows;
    }
    if (!isRecord(value) || depth === MAX_DEPTH) return value;
    for (const [key, part] of Object.entries(value)) value[key] = await withLists(part, depth + 1);
    return value;
  }

  const method =
    (name: string) =>
    async (...args: unknown[]) => {
      const reportAt = args.findIndex((arg) => typeof arg === 'function');
      const data = args.map((arg, at) => (at === reportAt ? null : arg));
      return withLists(await ask('method', name, data, reportAt), 0);
    };
  return Object.fromEntries(Object.keys(routes).map((name) => [name, method(name)])) as QuantConnectAccount;
}
