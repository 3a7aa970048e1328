import { PAGE_META_KEY } from '@marketglass/charts/page/meta';
import { unpackFigure } from '@marketglass/charts/page/unpack';
import { Pool } from '@marketglass/jobs/pool';
import { connectInProcess } from '@marketglass/testing/in-process';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { planReport } from './cli/report.ts';
import { describeServer } from './manifest.ts';

const bars = [{ title: 'Sizes', by: 'name', bars: [{ label: 'only on the page', value: 1 }] }];
const drawing = {
  input: z.object({ generate_chart: z.boolean().optional() }),
  async run({ generate_chart }, { attachFigure }) {
    if (generate_chart) attachFigure({ title: 'Sample', isSimulated: true, bars }, 'In args.');
    return { args: 1 };
  },
};
const server = sampleServer(
  sampleTool({ ...drawing, name: 'draw' }),
  sampleTool({ ...drawing, name: 'slow', isLong: true }),
  sampleTool(),
);

async function clientOf(showsPages, args = []) {
  const { client, close } = await connectInProcess(server, { args, environment: {}, overrides: {}, showsPages });
  onTestFinished(close);
  return client;
}

const uriList = async (client) => (await client.listResources()).resources.map(({ uri }) => uri);

test('every client gets the PNG and is told of it, and only one that shows pages gets their data', async () => {
  const [plain, paged] = [await clientOf(false), await clientOf(true)];
  const uri = 'ui://marketglass/figure.html';
  expect((await paged.listTools()).tools.map(({ _meta }) => _meta.ui?.resourceUri)).toEqual([uri, uri, undefined]);
  expect([(await uriList(plain)).includes(uri), (await uriList(paged)).includes(uri)]).toEqual([false, true]);

  const call = { name: 'draw', arguments: { generate_chart: true } };
  const structuredContent = { args: 1, picture: { title: 'Simulated data · Sample', numbers: 'In args.' } };
  const image = { type: 'image', mimeType: 'image/png', data: expect.stringMatching(/^iVBOR/) };
  const seen = { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }, image] };
  expect(await plain.callTool(call)).toEqual(seen);
  const { _meta, ...rest } = await paged.callTool(call);
  expect(rest).toEqual(seen);
  expect(await unpackFigure(_meta[PAGE_META_KEY])).toMatchObject({ title: 'Sample', bars });
  expect(await paged.callTool({ name: 'draw' })).not.toHaveProperty('_meta');
});

test('after a first call, the same picture is drawn on a thread', async () => {
  const client = await clientOf(false);
  const run = vi.spyOn(Pool.prototype, 'run');
  onTestFinished(() => run.mockRestore());
  const draw = () => client.callTool({ name: 'draw', arguments: { generate_chart: true } });
  const first = await draw();
  expect(run).not.toHaveBeenCalled();
  expect(await draw()).toEqual(first);
  expect(run).toHaveBeenCalledOnce();
});

test("a job's page goes to the client that shows pages, whichever began it", async () => {
  const args = ['--data-dir', scratchFolder()];
  const [plain, paged] = [await clientOf(false, args), await clientOf(true, args)];
  const started = await plain.callTool({ name: 'slow', arguments: { generate_chart: true, wait_seconds: 0 } });
  const poll = { name: 'slow', arguments: { job_id: started.structuredContent.job_id, wait_seconds: 60 } };
  const ended = await plain.callTool(poll);
  expect([ended.structuredContent.picture.numbers, ended._meta]).toEqual(['In args.', undefined]);
  expect((await paged.callTool(poll))._meta).toHaveProperty([PAGE_META_KEY]);
});

test('--report makes a tool draw, and refuses what it cannot obey', async () => {
  const { tools } = describeServer(server);
  const [draw, slow, echo] = tools;
  expect(planReport('a.html', draw, tools).argumentsFor({ generateChart: false, n: 1 })).toEqual({
    n: 1,
    generate_chart: true,
  });
  expect(planReport('a.html', slow, tools).argumentsFor({ job_id: 'j' })).toEqual({ job_id: 'j' });
  expect(() => planReport('a.html', echo, tools)).toThrow(
    'echo draws nothing, so --report has no page to save. These draw: draw, slow.',
  );
  expect(() => planReport('prices.csv', draw, tools)).toThrow('ends in .html');
  expect(() => planReport(`${scratchFolder()}/missing/a.html`, draw, tools)).toThrow('is not a folder');
  await expect(planReport('a.html', slow, tools).save({ content: [] })).rejects.toThrow(
    'begun with {"generate_chart":true}',
  );
});
