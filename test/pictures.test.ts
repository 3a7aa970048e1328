import { expect, test, vi } from 'vitest';
import { loadDefinition, SERVERS } from '../scripts/support/servers.ts';
import { connect } from './support/connect.ts';
import { BACKTEST } from './support/team.ts';

// The SVG stands in for the PNG, so that its words can be read.
vi.mock('@marketglass/charts/png', () => ({ toPng: async (svg) => Buffer.from(svg) }));

async function picture({ raw }, name, args) {
  const { content } = await raw(name, { ...args, generate_chart: true });
  expect(content[1], content[0].text).toMatchObject({ type: 'image' });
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
