import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { lazy } from '@marketglass/core/lazy';
import { type IncomingReply, sendOverNetwork } from '@marketglass/core/network';
import { atRealPace, skipUntil } from './clock.ts';

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** Without one, not even the status is sent. */
  body?: string | Buffer | undefined;
  /** What happens in place of the reply's proper end. */
  ending?: 'reset' | 'close' | 'stall';
}

export type Wire = (reply: Reply, signal: AbortSignal) => Promise<IncomingReply>;

async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await skipUntil(once(signal, 'abort'));
}

export const inMemory: Wire = async ({ status, headers, body, ending }, signal) => {
  async function breakOff(): Promise<void> {
    if (ending === 'stall') await aborted(signal);
    throw new Error(ending === 'reset' ? 'read ECONNRESET' : 'aborted');
  }
  async function* chunks() {
    yield Buffer.isBuffer(body) ? body : Buffer.from(body ?? '');
    if (ending) await breakOff();
  }
  if (body === undefined) await breakOff();
  return { status, headers: new Headers(headers), body: chunks() };
};

const waiting = new Map<string, (response: ServerResponse) => void>();
let count = 0;

const loopbackOrigin = lazy(async () => {
  const server = createServer({ keepAliveTimeout: 0 }, ({ url = '' }, response) => waiting.get(url)?.(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});

function send({ status, headers, body, ending }: Reply, response: ServerResponse): void {
  const breakOff = () => {
    if (ending === 'reset') response.socket?.resetAndDestroy();
    if (ending === 'close') response.destroy();
  };
  // The run's date stands still, and a true Date header would read as drift.
  response.sendDate = false;
  if (body === undefined) breakOff();
  else if (ending) response.writeHead(status, headers).write(body, breakOff);
  else response.writeHead(status, headers).end(body);
}

/** Reads a whole body before any of it is handed on, so that no time is skipped while it is on its way. */
async function readAhead({ body, ...head }: IncomingReply): Promise<IncomingReply> {
  const chunks: Uint8Array[] = [];
  let failure: unknown;
  try {
    for await (const chunk of body ?? []) chunks.push(chunk);
  } catch (error) {
    failure = error;
  }
  async function* replay() {
    yield* chunks;
    if (failure) throw failure;
  }
  return { ...head, body: replay() };
}

/** Carries a reply over a real loopback connection, by the gate's own client. */
export const overSocket: Wire = async (reply, signal) => {
  const path = `/${count++}`;
  const url = new URL(path, await atRealPace(loopbackOrigin()));
  const asked = new Promise<ServerResponse>((resolve) => waiting.set(path, resolve));
  const answered = asked.then((response) => send(reply, response));
  const received = sendOverNetwork(url, { method: 'GET', signal }).finally(() => waiting.delete(path));
  if (reply.ending !== 'stall') return atRealPace(received.then(readAhead));
  await atRealPace(reply.body === undefined ? Promise.race<unknown>([answered, received]) : received);
  void aborted(signal);
  return received;
};
