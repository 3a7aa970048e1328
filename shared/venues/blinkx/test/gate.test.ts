import { once } from 'node:events';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { openStream } from '@marketglass/gate/stream-gate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { streamApi } from '../src/api.ts';
import { BlinkxClient } from '../src/client.ts';
import { endpoints } from '../src/endpoints.ts';

test.each([
  ['POST', '/orders'],
  ['POST', '/orders/regular'],
  ['PUT', '/portfolio/positions'],
  ['POST', '/session/token'],
])('the gate stops %s %s', async (method, path) => {
  const simulatedVenue = vi.fn();
  const settings = new Settings({ BLINKX_API_KEY: 'a-key-1', BLINKX_ACCESS_TOKEN: 'a-token' });
  const client = new BlinkxClient({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
  await expect(client.read({ ...endpoints.orders, method, path })).rejects.toMatchObject({ code: 'policy_denied' });
  expect(simulatedVenue).not.toHaveBeenCalled();
});

test('the stream gate lets out nothing but a subscription', async () => {
  const received = [];
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (peer) => peer.on('message', (text) => received.push(JSON.parse(text))));
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const env = { BLINKX_STREAM_URL: `ws://127.0.0.1:${server.address().port}/ws` };
  const onOpen = vi.fn();
  const socket = await openStream(streamApi, new Settings(env), {}, { onOpen, onMessage() {}, onClose() {} });
  onTestFinished(socket.close);
  await vi.waitFor(() => expect(onOpen).toHaveBeenCalled());
  for (const message of [
    { a: 'order', p: ['2885_NSE'] },
    { a: 's', p: ['2885_NSE'], qty: 1 },
    { a: 's', p: ['x'] },
  ]) {
    expect(() => socket.send(message)).toThrow(/nothing was sent/);
  }
  socket.send({ a: 's', p: ['-1_NSE', '2885_NSE'] });
  await vi.waitFor(() => expect(received).toEqual([{ a: 's', p: ['-1_NSE', '2885_NSE'] }]));
});
