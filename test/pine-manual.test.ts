import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@marketglass/testing/connect';
import { loadDefinition, ROOT } from '@marketglass/testing/servers';
import { formatResult } from '@marketglass/toolkit/cli/result-layout';
import { expect, test } from 'vitest';

const page = readFileSync(join(ROOT, 'docs/pine.md'), 'utf8');
const block = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(page)[1];

test("the Pine page's calls work, and the first prints what the page shows", async () => {
  expect(block('pine')).toBe(readFileSync(join(ROOT, 'docs/examples/ema-cross.pine'), 'utf8'));
  const { call } = await connect(await loadDefinition('bitget'), { args: ['--allow-dir', ROOT] });
  const calls = [...page.matchAll(/ call (\w+) '(.*?)'/gs)].map(([, tool, json]) => call(tool, JSON.parse(json)));
  const [backtest, indicator] = await Promise.all(calls);
  const printed = formatResult(backtest).join('\n').split('\n');
  const shown = block('text').trimEnd().split('\n');
  expect(printed).toEqual(expect.arrayContaining(shown.filter((line) => line !== '…')));
  expect(indicator.values.columns).toEqual(['time', 'close', 'Stretch']);
});
