import { connect } from '@marketglass/testing/connect';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { expect, test, vi } from 'vitest';
import { BACKTEST } from './support/team.ts';

// The SVG stands in for the PNG, so that its words can be read.
vi.mock('@marketglass/charts/png', () => ({ toPng: async (svg) => Buffer.from(svg) }));

async function picture({ raw }, name, args) {
  const { content, structuredContent, _meta } = await raw(name, { ...args, generate_chart: true });
  expect(content[1], content[0].text).toMatchObject({ type: 'image' });
  expect([Object.keys(structuredContent.picture), _meta]).toEqual([['title', 'numbers'], undefined]);
  expect(JSON.stringify(structuredContent)).not.toContain(content[1].data.slice(0, 40));
  return Buffer.from(content[1].data, 'base64').toString();
}

const DRAWING = (await Promise.all(SERVERS.map(loadDefinition))).flatMap((server) =>
  server.tools
    .filter(({ input }) => 'generate_chart' in input.shape)
    .map((tool) => [server.name, tool.name, server, tool.example]),
);

test.each(DRAWING)('%s %s says in its picture when the data is simulated', async (_, name, server, example) => {
  expect(await picture(await connect(server, { args: ['--demo'] }), name, example)).toContain('>Simulated data · ');
  expect(await picture(await connect(server), name, example)).not.toMatch(/simulated/i);
});

test("a strategy's name stays text in its picture, and a long one does not crowd the label out", async () => {
  const name = `</text><image href="x"/>\u001b[2J${'w'.repeat(150)}`;
  const session = await connect(await loadDefinition('bitget'), { args: ['--demo'] });
  const svg = await picture(session, 'backtest', {
    ...BACKTEST,
    strategy_config: { ...BACKTEST.strategy_config, name },
  });
  expect(svg).toContain('>Simulated data · &#60;/text&#62;&#60;image href="x"/&#62; [2Jwww');
  expect(svg).not.toContain('<image');
});

test("a picture of the caller's own candles is not called simulated", async () => {
  const session = await connect(await loadDefinition('bitget'), { args: ['--demo'] });
  const args = { strategy_config: BACKTEST.strategy_config, ohlcv_json: toCsv(randomWalk('own', 100)) };
  expect(await picture(session, 'backtest', args)).not.toMatch(/simulated/i);
});

test("BlinkX's candles are labelled by India's clock, and a page says that it is one", async () => {
  const session = await connect(await loadDefinition('blinkx'));
  const draw = (args) =>
    picture(session, 'get_historical_candles', { symbol: 'INFY', start: '2026-01-05', end: '2026-01-10', ...args });
  const days = await draw({ timeframe: '1d' });
  expect(days).toMatch(/>5 Jan\b.*>9 Jan\b/);
  expect(days).not.toMatch(/>4 Jan\b/);
  const morning = await draw({ timeframe: '15m', limit: 8 });
  expect(morning).toMatch(/>09:15<.*>5 Jan 2026 UTC\+05:30</);
  expect(morning).toContain('>Bars 1 to 8 of 125<');
});
