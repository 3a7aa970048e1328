import { connect } from '@marketglass/testing/connect';
import { loadDefinition } from '@marketglass/testing/servers';
import { onTestFinished, vi } from 'vitest';

/** A server whose venue's replies at `path` are changed by `spoil`, until `heal` is called. */
export async function faulty(server, path, spoil) {
  let isHealed = false;
  const session = await connect(await loadDefinition(server), {
    async venue(request, simulated) {
      if (isHealed || !path.test(`${request.path} ${request.body}`)) return undefined;
      const body = await (await simulated()).json();
      return Response.json(spoil(body, request) ?? body);
    },
  });
  const now = performance.now.bind(performance);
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
