import { sleep } from '@marketglass/core/call-scope';
import type { VenueApi } from './api.ts';

/** Each step of reading a reply of this length takes about a millisecond. */
const LONG_REPLY_CHARACTERS = 100_000;
/** Time for a small call to finish. It takes several turns of the event loop, so giving up one turn would not do. */
const PAUSE_MS = 2;

/** Stands between the steps of reading a long reply, so that another call waits for one step and not for them all. */
export async function giveWay({ givesWay }: VenueApi, replyText: string): Promise<void> {
  if (givesWay && replyText.length > LONG_REPLY_CHARACTERS) await sleep(PAUSE_MS);
}
