import { CodedError } from '@marketglass/core/errors';
import { SECOND } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Answer, Params } from '@marketglass/gate/client';
import { offsetOf } from '@marketglass/gate/clock';
import { time } from './endpoints.ts';
import { NonceRefused } from './failures.ts';

/** Less than this is the request's own travel time. */
const MIN_DRIFT_MS = SECOND;

const describeDrift = (offsetMs: number) =>
  `This machine's clock is ${(Math.abs(offsetMs) / SECOND).toFixed(1)} s ${offsetMs > 0 ? 'behind' : 'ahead of'} BTSE's`;

/** Signed reads with one key. When BTSE refuses a request's time, it is sent once more by BTSE's own clock. */
export class Signer {
  readonly #client: CcxtClient;
  #offsetMs = 0;

  constructor(client: CcxtClient) {
    this.#client = client;
  }

  get warnings(): string[] {
    if (Math.abs(this.#offsetMs) < MIN_DRIFT_MS) return [];
    return [`${describeDrift(this.#offsetMs)}, so requests are signed by BTSE's. Turn on automatic time (NTP).`];
  }

  async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    try {
      return await this.#client.read(endpoint, params);
    } catch (error) {
      if (!(error instanceof NonceRefused)) throw error;
    }
    await this.#correctClock();
    return this.#client.read(endpoint, params).catch((error: unknown) => {
      if (!(error instanceof NonceRefused)) throw error;
      const advice = 'Turn on automatic time (NTP), and give this server a key that no other program uses.';
      const tried = `It did so again after the clocks were compared. ${describeDrift(this.#offsetMs)}.`;
      throw new CodedError('auth', `${error.message} ${tried} ${advice}`);
    });
  }

  async #correctClock(): Promise<void> {
    const venueTime = await this.#client.read(time).catch((error: unknown) => {
      if (!(error instanceof CodedError)) throw error;
      const problem = "BTSE refused the request's time, and its own clock could not be read";
      throw new CodedError(error.code, `${problem}. Check this machine's clock. ${error.message}`, error);
    });
    // Following a clock restarts the nonces, so calls that fail together must not each do it.
    const isNews = Math.abs(offsetOf(venueTime) - this.#offsetMs) >= MIN_DRIFT_MS;
    if (isNews) this.#offsetMs = this.#client.followClock(venueTime);
  }
}
