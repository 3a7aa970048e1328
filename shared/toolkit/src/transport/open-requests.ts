import { EventEmitter, once } from 'node:events';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';

/** Watches a transport that is already served. The function that it gives resolves once every request has its answer. */
export function watchOpenRequests(transport: Transport): () => Promise<unknown> {
  const open = new Set<unknown>();
  const events = new EventEmitter();

  function settle(id: unknown): void {
    if (open.delete(id) && open.size === 0) events.emit('answered');
  }

  function noteReceived(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    if (message.method === 'notifications/cancelled') settle(message.params?.requestId);
    // A subscription never ends by itself, so nothing waits for one.
    if ('id' in message && message.method !== 'subscriptions/listen') open.add(message.id);
  }

  const { onmessage } = transport;
  const send = transport.send.bind(transport);
  transport.onmessage = (message, extra) => {
    noteReceived(message);
    onmessage?.(message, extra);
  };
  transport.send = (message, options) => {
    const sent = send(message, options);
    if (!('method' in message)) settle(message.id);
    return sent;
  };
  return async () => open.size === 0 || once(events, 'answered');
}
