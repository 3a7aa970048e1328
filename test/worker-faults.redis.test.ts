import { startRedis } from '@marketglass/testing/redis';
import { expect, test } from 'vitest';
import { startCluster } from './support/redis-cluster.ts';
import { inspect, resultOnThreads, SLOW_SWEEP, SWEEP, startServer, startWorker, until } from './support/workers.ts';

/** Begins the slow sweep as a job, and freezes its one worker in the middle of it. */
async function halfWay(redis) {
  const [expected, server, worker] = await Promise.all([
    resultOnThreads(),
    startServer(redis.env),
    startWorker(redis.env),
  ]);
  const state = inspect(redis);
  const { job_id } = await server.call(SWEEP, { ...SLOW_SWEEP, wait_seconds: 0 });
  await until(state.slicesDone);
  worker.child.kill('SIGSTOP');
  const running = await server.call(SWEEP, { job_id });
  expect(running).toMatchObject({ status: 'running', total: 120 });
  const finish = (on = server) => on.call(SWEEP, { job_id, wait_seconds: 50 });
  return { expected, server, worker, job_id, finish, ...state };
}

test("a killed worker's slices go to another", async () => {
  const redis = await startRedis();
  const { expected, worker, finish, admin } = await halfWay(redis);
  const prefix = `{marketglass-${worker.build}}`;
  expect(await admin.llen(`${prefix}:slices:active`)).toBeGreaterThan(0);
  // Until the next worker has started, the server must not take the slices back.
  await admin.set(`${prefix}:workers`, 1);
  await worker.stop('SIGKILL');
  await startWorker(redis.env);
  expect(await finish()).toEqual(expected);
  expect(JSON.stringify(await admin.xrange(`${prefix}:slices:events`, '-', '+'))).toContain('stalled');
});

test('when its last worker is killed, a server finishes the sweep itself', async () => {
  const { expected, worker, finish, leftovers } = await halfWay(await startRedis());
  await worker.stop('SIGKILL');
  expect(await finish()).toEqual(expected);
  expect((await leftovers()).filter((key) => /offer|results/.test(key))).toEqual([]);
});

test('the workers go on when the server is killed, and the next server takes up their results', async () => {
  const redis = await startRedis();
  const { expected, server, worker, finish, leftovers, admin } = await halfWay(redis);
  process.kill(server.client.pid, 'SIGKILL');
  worker.child.kill('SIGCONT');
  const next = await startServer(redis.env);
  await until(async () => (await leftovers()).every((key) => /offer|results/.test(key)));
  const events = () => admin.xlen(`{marketglass-${worker.build}}:slices:events`);
  const eventsBefore = await events();
  expect(await finish(next)).toEqual(expected);
  expect(await events()).toBe(eventsBefore);
  expect(await leftovers()).toEqual([]);
});

test('a sweep outlives a restart of Redis that loses everything, and the worker joins again', async () => {
  const redis = await startRedis();
  const { expected, server, worker, finish, admin, slicesDone } = await halfWay(redis);
  await redis.stop();
  await startRedis(redis.port);
  worker.child.kill('SIGCONT');
  await until(() => admin.exists(`{marketglass-${worker.build}}:workers`));
  expect(await finish()).toEqual(expected);
  await until(async () => !(await server.raw(SWEEP, { ...SLOW_SWEEP, wait_seconds: 0 })).isError);
  await until(slicesDone);
});

test('a job is cancelled through another replica, and its slices leave the queue', async () => {
  const redis = await startRedis();
  const [{ server, worker, job_id, finish, leftovers, admin }, other] = await Promise.all([
    halfWay(redis),
    startServer(redis.env),
  ]);
  const prefix = `{marketglass-${worker.build}}`;
  await admin.set(`${prefix}:workers`, 1);
  expect(await other.call(SWEEP, { job_id })).toMatchObject({ status: 'running' });
  expect(await other.call(SWEEP, { job_id, cancel: true })).toMatchObject({ status: 'cancelled' });
  expect(await finish(server)).toMatchObject({ status: 'cancelled' });
  await until(async () => (await admin.zcard(`${prefix}:slices:prioritized`)) === 0);
  worker.child.kill('SIGCONT');
  await until(async () => (await leftovers()).length === 0);
});

test('the queue works on a cluster', async () => {
  const nodes = await startCluster(2);
  const { env } = nodes[0];
  const [expected, { call }, worker] = await Promise.all([resultOnThreads(), startServer(env), startWorker(env)]);
  expect(await call(SWEEP, SLOW_SWEEP)).toEqual(expected);
  const key = `{marketglass-${worker.build}}:slices:events`;
  const events = await Promise.any(nodes.map(({ admin }) => admin.xrange(key, '-', '+')));
  expect(JSON.stringify(events)).toContain('completed');
  expect(await worker.stop()).toBe(0);
});
