import { isRecord } from '@marketglass/core/collections';
import { messageOf } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MINUTE } from '@marketglass/core/time';
import { numeric } from '@marketglass/gate/reply-fields';
import { openStream, type Stream } from '@marketglass/gate/stream-gate';
import { streamApi } from './api.ts';
import type { BlinkxClient } from './client.ts';

export const PRICE_FIELD_VARIABLE = 'BLINKX_STREAM_PRICE_FIELD';

const MAX_BACKOFF_STEPS = 128;
/** A socket can die without closing, so one that is silent for this long is opened again. */
const MAX_SILENCE = MINUTE;

export interface PriceListener {
  /** The price keys to subscribe to, asked for at every connection. */
  keys(): string[];
  onPrice(key: string, price: number): void;
  onWarning(warning: string): void;
}

/** The venue's socket, kept connected and subscribed until it is closed. */
export class PriceStream {
  readonly #client: BlinkxClient;
  readonly #listener: PriceListener;
  /** Each key's last price on this connection. It is kept because later ticks hold only the fields that changed. */
  readonly #prices = new Map<string, number>();
  #stream: Stream | undefined;
  #isOpen = false;
  #isClosed = false;
  #failures = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(client: BlinkxClient, listener: PriceListener) {
    this.#client = client;
    this.#listener = listener;
    this.#connect();
  }

  /** Whether the stream may still bring a first price, so that it is worth waiting for. */
  get isHealthy(): boolean {
    return this.#failures === 0;
  }

  hasPrice(key: string): boolean {
    return this.#prices.has(key);
  }

  subscribe(keys: string[]): void {
    if (this.#isOpen && keys.length > 0) this.#stream?.send({ a: 's', p: keys });
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#stream?.close();
  }

  #connect(): void {
    this.#timer = setTimeout(() => this.#reconnect('fell silent'), MAX_SILENCE);
    this.#open().catch((error: unknown) => this.#reconnect(`could not be opened: ${messageOf(error)}`));
  }

  async #open(): Promise<void> {
    const query = { ...this.#client.keys() };
    this.#stream = await openStream(streamApi, this.#client.runtime.settings, query, {
      onOpen: () => {
        this.#isOpen = true;
        this.subscribe(this.#listener.keys());
      },
      onMessage: (json) => {
        this.#timer?.refresh();
        this.#read(json);
      },
      onClose: () => this.#reconnect(this.#isOpen ? 'dropped' : 'could not be reached'),
    });
    if (this.#isClosed) this.#stream.close();
  }

  #reconnect(cause: string): void {
    clearTimeout(this.#timer);
    this.#stream?.close();
    this.#isOpen = false;
    this.#prices.clear();
    if (this.#isClosed) return;
    this.#listener.onWarning(
      `The price stream ${cause}. Until it is back, prices are polled and moves between polls are missed.`,
    );
    const steps = Math.min(2 ** this.#failures++, MAX_BACKOFF_STEPS);
    this.#timer = setTimeout(() => this.#connect(), steps * this.#client.runtime.timing.backoffMs);
  }

  /** Whether ticks come bare, batched or under `p` is unconfirmed. */
  #read(json: unknown, depth = 0): void {
    if (depth > 3) return;
    if (Array.isArray(json)) for (const item of json) this.#read(item, depth + 1);
    else if (!isRecord(json)) return;
    else if (json.code === 401) this.#reconnect(`refused the session: ${quote(json.error, 100)}`);
    else if (typeof json.ik === 'string') this.#readTick(json.ik, json);
    else this.#read(json.p, depth + 1);
  }

  #readTick(key: string, fields: Record<string, unknown>): void {
    if (!this.#listener.keys().includes(key)) return;
    const field = this.#client.runtime.settings.text(PRICE_FIELD_VARIABLE) ?? 'ltp';
    const sent = numeric.safeParse(fields[field]).data;
    const price = sent !== undefined && sent > 0 ? sent : this.#prices.get(key);
    if (price === undefined) {
      const seen = `it has ${quote(Object.keys(fields).join(', '), 200)}`;
      this.#listener.onWarning(
        `The stream's snapshot of ${key} has no price in ${field}; ${seen}. Set ${PRICE_FIELD_VARIABLE}. Prices are polled instead.`,
      );
      return;
    }
    this.#failures = 0;
    this.#prices.set(key, price);
    this.#listener.onPrice(key, price);
  }
}
