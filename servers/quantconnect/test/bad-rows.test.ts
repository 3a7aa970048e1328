import { DEMO_DEPLOYMENT, PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { quantconnect } from './support.ts';

/** The simulated venue, with an unreadable row added to the list under `key`. */
const withBadRow = (key) =>
  quantconnect({
    async venue(_, simulated) {
      const body = await (await simulated()).json();
      if (Array.isArray(body[key])) body[key].push('not a row');
      return Response.json(body);
    },
  });

test.each([
  ['list_projects', {}, 'projects'],
  ['list_backtests', PROJECT_EXAMPLE, 'backtests'],
  ['list_optimizations', PROJECT_EXAMPLE, 'optimizations'],
  ['list_live_algorithms', {}, 'live'],
  ['list_object_store_files', {}, 'objects'],
  ['read_project_collaborators', PROJECT_EXAMPLE, 'collaborators'],
  ['read_lean_versions', {}, 'versions'],
])('%s names a bad row and keeps the rest', async (tool, args, key) => {
  const { as_of, ...whole } = await (await quantconnect()).call(tool, args);
  expect(await (await withBadRow(key)).call(tool, args)).toMatchObject({
    ...whole,
    complete: false,
    warnings: [expect.stringMatching(/^1 of QuantConnect's .* could not be read/), ...whole.warnings],
  });
});

test("one deployment's orders are refused when the list of deployments has a bad row", async () => {
  const { failure } = await withBadRow('live');
  expect((await failure('read_live_orders', { ...PROJECT_EXAMPLE, algorithm_id: DEMO_DEPLOYMENT })).code).toBe(
    'bad_reply',
  );
});
