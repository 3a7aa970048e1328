import { connect } from '@marketglass/testing/connect';
import { startRedis } from '@marketglass/testing/redis';
import { testRateWindows } from './rate-window-cases.ts';

// Two replicas take turns, so these tests fail if either one falls back on counting for itself.
testRateWindows(async (server, setup) => {
  const { env } = await startRedis();
  return Promise.all([connect(server, { env, ...setup }), connect(server, { env, ...setup })]);
});
