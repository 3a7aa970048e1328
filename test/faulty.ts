import { connect } from '@marketglass/testing/connect';
import { loadDefinition } from '@marketglass/testing/servers';
import { onTestFinished, vi } from 'vitest';

const NOW = Date.UTC(2026, 5, 16, 9, 30);

/** A server whose venue's replies at `path` are changed by `spoil`, until `heal` is called. */
export async function faulty(server, path, spoil) {
  let isHealed = false;
  // The simulated prices and histories follow the date, so it stands still between the faulted call and the healthy one.
  vi.useFakeTimers({ toFake: ['Date'], now: NOW });
  onTestFinished(() => vi.useRealTimers());
  const session = await connect(await loadDefinition(server), {
    async venue(request, simulated) {
      if (isHealed || !path.test(`${request.path} ${request.body}`)) return undefined;
      const reply = await simulated();
      if (reply.headers.get('content-type')?.includes('csv')) return new Response(spoil(await reply.text()), reply);
      const body = await reply.json();
      return Response.json(spoil(body, request) ?? body);
    },
  });
  const now = Performance.prototype.now.bind(performance);
  let skippedMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skippedMs);
  onTestFinished(() => clock.mockRestore());
  /** Lets the 2 s pass for which any answer may be kept. */
  async function wait() {
    skippedMs += 2100;
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  const heal = (afterMs = 0) => {
    isHealed = true;
    skippedMs += afterMs;
    return wait();
  };
  return { ...session, wait, heal };
}
