import { connect, type TestSetup } from '@marketglass/testing/connect';
import { unlimited } from '@marketglass/testing/scratch';
import { DEMO_KEYS } from '@marketglass/venue-bitget/simulator';
import server from '../src/main.ts';

export const bitget = (setup: TestSetup = {}) =>
  connect(server, { ...setup, args: [...unlimited(), ...(setup.args ?? [])] });

/** Connects with the key of one kind of account. */
export const as = (mode: keyof typeof DEMO_KEYS, setup: TestSetup = {}) =>
  bitget({ ...setup, env: { BITGET_API_KEY: DEMO_KEYS[mode], ...setup.env } });

/** Answers one route, and leaves the others to the simulated venue. */
export const on = (route: string, answer: NonNullable<TestSetup['venue']>): TestSetup => ({
  venue: (request, simulated) => (request.path.endsWith(route) ? answer(request, simulated) : undefined),
});

export const reply = (data: unknown) => Response.json({ code: '00000', msg: 'success', data });

export const refuse = (code: string, msg = 'Refused', status = 400) => Response.json({ code, msg }, { status });
