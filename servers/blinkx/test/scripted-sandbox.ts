// Starting Python takes about a second. Tests of what lies outside the sandbox play its part with a function instead.
import { vi } from 'vitest';
import { readMessage } from '../src/sandbox/messages.ts';
import * as sandbox from '../src/sandbox/sandbox.ts';
import * as snapshot from '../src/sandbox/snapshot.ts';

class Cancelled extends Error {}

/** What a strategy can do, as messages to the server. `replies` is everything that the server has sent. */
function strategyNames(send, replies) {
  const store = {};
  const request = async (...message) => {
    const reply = await send(message);
    Object.assign(store, reply.prices);
    if (reply.stop) throw new Cancelled();
    return reply.result;
  };
  const sdkReply = async (reply) => {
    const { data, error_type, message } = await reply;
    return error_type ? `${error_type}: ${message}` : data;
  };
  const now = () => replies.at(-1).now;
  const sleep = (seconds) => request('wait', Math.max(1, Math.round(seconds * 1000)));
  return {
    store,
    replies,
    now,
    sleep,
    request,
    sleepUntil: (time) => sleep((time - now()) / 1000),
    toTheEnd: () => request('wait', null),
    log: (value) => void send(['log', 'info', String(value)]),
    /** `func_place_order`, by default for one share of RELIANCE. */
    order: (transaction_type, rest = {}) =>
      request('order', { tradingsymbol: '2885', transaction_type, quantity: 1, ...rest }),
    /** A call of `broker`. An exception comes back as its name and message. */
    broker: (name, args = {}) => sdkReply(request('sdk', name, args)),
    quotes: (name, ...instruments) => sdkReply(request('quotes', name, instruments)),
  };
}

function scriptedSandbox(script, failures) {
  return class {
    exited = Promise.resolve();
    #replies = [];
    #onReply;
    #isKilled = false;

    constructor(_installation, _memory, { onMessage }) {
      const send = (message) =>
        new Promise((resolve) => {
          this.#onReply = resolve;
          if (!this.#isKilled) onMessage(readMessage(JSON.stringify(message)));
        });
      const names = strategyNames(send, this.#replies);
      setImmediate(async () => {
        await names.request('start');
        await script(names).catch((error) => error instanceof Cancelled || failures.push(error));
        send(['end', null]);
      });
    }

    reply(reply) {
      this.#replies.push(JSON.parse(JSON.stringify(reply)));
      this.#onReply(this.#replies.at(-1));
    }

    interrupt() {}

    kill() {
      this.#isKilled = true;
    }
  };
}

/** Runs `start` with `script` in place of Python. An assertion that fails in the script fails the test. */
export async function withScript(script, start) {
  const failures = [];
  const spies = [
    vi.spyOn(sandbox, 'Sandbox', 'get').mockReturnValue(scriptedSandbox(script, failures)),
    vi.spyOn(snapshot, 'loadSnapshot').mockResolvedValue(new Uint8Array()),
  ];
  try {
    const result = await start();
    if (failures.length > 0) throw failures[0];
    return result;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
