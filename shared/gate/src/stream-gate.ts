import { CodedError } from '@marketglass/core/errors';
import { proxyOptionsFor } from '@marketglass/core/proxy';
import type { Settings } from '@marketglass/core/settings';
import { resolveBaseUrl, type VenueApi } from './api.ts';
import { parseJson } from './reply.ts';

const MAX_MESSAGE_LENGTH = 1e6;

export interface StreamApi {
  name: string;
  url: VenueApi['baseUrl'];
  /** The allow-list: the whole text of every message that may be sent. */
  outgoing: RegExp;
}

export interface StreamListener {
  onOpen(): void;
  /** Undefined for a message that is not JSON. */
  onMessage(json: unknown): void;
  /** Also called when the socket never opened. It gets no reason, since that could quote the address and its keys. */
  onClose(): void;
}

export interface Stream {
  send(message: unknown): void;
  /** The listener is not called again after this. */
  close(): void;
}

/** The only way to a venue's WebSocket. A socket could carry orders too, so it lets out only the listed messages. */
export async function openStream(
  api: StreamApi,
  settings: Settings,
  query: Record<string, string>,
  listener: StreamListener,
): Promise<Stream> {
  const url = resolveBaseUrl(api.url, settings, 'ws');
  url.search = new URLSearchParams(query).toString();
  const { WebSocket } = await import('undici');
  const socket = new WebSocket(url, await proxyOptionsFor(url));
  const close = () => {
    Object.assign(socket, { onopen: null, onmessage: null, onclose: null, onerror: null });
    socket.close();
  };
  const end = () => {
    close();
    listener.onClose();
  };
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => listener.onOpen();
  socket.onclose = end;
  socket.onerror = end;
  socket.onmessage = ({ data }) => {
    const text = typeof data === 'string' ? data : new TextDecoder().decode(data);
    listener.onMessage(text.length > MAX_MESSAGE_LENGTH ? undefined : parseJson(text));
  };
  return {
    close,
    send(message) {
      const text = JSON.stringify(message);
      if (api.outgoing.test(text)) return socket.send(text);
      throw new CodedError('policy_denied', `Only subscriptions go out on ${api.name}'s stream, so nothing was sent.`);
    },
  };
}
