import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { DAY } from '@marketglass/core/time';
import { launchChromium } from '@marketglass/testing/browser';
import { CURRENT_PROTOCOL, connectByStdio, SHOWS_PAGES } from '@marketglass/testing/clients';
import { runCommand } from '@marketglass/testing/programs';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { programOf } from '@marketglass/testing/servers';
import { crossOf } from '@marketglass/testing/strategies';
import { build } from 'rolldown';
import { afterAll, expect, onTestFinished, test } from 'vitest';

const MARKUP = '</script><img src=x onerror=alert(1)>';
const CANDLES = randomWalk('page', 500, { barMs: DAY, volatility: 0.02 });
const SCRIPT = `//@version=6
strategy("${MARKUP}", overlay = true)
fast = ta.sma(close, 5)
slow = ta.sma(close, 20)
plot(fast, "${MARKUP}")
plot(ta.rsi(close, 14) / 100, "RSI")
if ta.crossover(fast, slow)
    strategy.entry("${MARKUP}", strategy.long, 10)
    log.info("${MARKUP}")
if ta.crossunder(fast, slow)
    strategy.close_all()`;

const browser = await launchChromium();
afterAll(() => browser.close());

/** A tab that fails its test on any console error, dialog or request. */
async function openTab(allowedUrl = '') {
  const tab = await browser.newPage({ viewport: { width: 1100, height: 900 }, colorScheme: 'light' });
  const faults = [];
  tab.setDefaultTimeout(15_000);
  tab.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
  tab.on('pageerror', (error) => faults.push(error.message));
  tab.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  tab.on('request', (request) => request.url() === allowedUrl || faults.push(request.url()));
  onTestFinished(async () => {
    await tab.close();
    expect(faults).toEqual([]);
  });
  return tab;
}

async function openSaved(server, tool, args, files = {}) {
  const folder = scratchFolder(files);
  const saved = runCommand(
    server,
    ['--demo', 'call', tool, JSON.stringify(args), '--json', '--report', 'page.html'],
    {},
    folder,
  );
  expect(saved.stderr).toContain(`report: ${join(folder, 'page.html')}`);
  const url = pathToFileURL(join(folder, 'page.html')).href;
  const tab = await openTab(url);
  await tab.goto(url);
  await tab.waitForSelector('h1');
  return { tab, result: JSON.parse(saved.stdout) };
}

const textsOf = (view, selector) => view.locator(selector).allTextContents();
const rangeOf = async (view) => (await view.textContent('.range')).split(' to ').map(Date.parse);
const daysOf = ([start, end]) => (end - start) / DAY;
const numberOf = (text) => Number(text.replace('−', '-').replace(/[,%*]/g, ''));
const paperOf = (view) => view.evaluate(() => getComputedStyle(document.body).backgroundColor);
const overflowOf = (view) => view.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
const pixelsOf = (view) => view.evaluate(() => document.querySelector('canvas').toDataURL());
const DARK = 'rgb(20, 23, 30)';

/** How many of the first plot's pixels are clearly green, red and blue. */
const huesOf = (view) =>
  view.evaluate(() => {
    const canvas = document.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const hues = { red: 0, green: 0, blue: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue, alpha] = data.subarray(at, at + 4);
      if (alpha > 150 && red > green + 100) hues.red++;
      if (alpha > 150 && green > red + 100 && green > blue) hues.green++;
      if (alpha > 150 && blue > green + 80) hues.blue++;
    }
    return hues;
  });

test("a run's saved page can be explored, and its text stays text", async () => {
  const files = { 'daily.csv': toCsv(CANDLES) };
  const { tab, result } = await openSaved('bitget', 'backtest', { pine: SCRIPT, ohlcv_file: 'daily.csv' }, files);
  const whole = [CANDLES[0][0], CANDLES.at(-1)[0]];
  expect(await tab.title()).toBe(`${MARKUP} · daily.csv · 1d`);
  expect(await textsOf(tab, '.pane h2')).toEqual(['daily.csv', 'Plots', 'Equity (currency not stated)', 'Drawdown']);
  for (const selector of ['h1', '.legend', '[aria-label=Trades]', '[aria-label=Log]']) {
    expect(await tab.textContent(selector)).toContain(MARKUP);
  }
  expect(await tab.locator('img').count()).toBe(0);
  expect(await rangeOf(tab)).toEqual(whole);
  expect(Math.min(...Object.values(await huesOf(tab)))).toBeGreaterThan(500);
  const months = records(result.monthly_pnl).map(({ return_pct }) => expect.closeTo(return_pct, 0.9));
  expect((await textsOf(tab, '.calendar td:not(:last-child) button')).map(numberOf)).toEqual(months);

  // The pointer reads the candle beneath it.
  const plot = await tab.locator('.u-over').first().boundingBox();
  const xOf = (bar) => plot.x + (plot.width * (bar + 0.5)) / CANDLES.length;
  await tab.mouse.move(xOf(250), plot.y + 50);
  const expectReading = async (bar) => {
    expect(Date.parse(await tab.textContent('.moment'))).toBe(CANDLES[bar][0]);
    const shown = (await textsOf(tab, '.pane:first-child .reading b')).map(numberOf);
    const average = CANDLES.slice(bar - 4, bar + 1).reduce((sum, candle) => sum + candle[4] / 5, 0);
    expect(shown).toEqual([...CANDLES[bar].slice(1), average].map((value) => expect.closeTo(value, 3)));
  };
  await expectReading(250);

  // The wheel zooms about the pointer, and a drag pans.
  await tab.mouse.wheel(0, -1000);
  await expect.poll(async () => daysOf(await rangeOf(tab))).toBeLessThan(80);
  const zoomed = await rangeOf(tab);
  expect(Math.abs(daysOf([zoomed[0], CANDLES[250][0]]) - daysOf(zoomed) / 2)).toBeLessThan(2);
  await tab.mouse.down();
  await tab.mouse.move(xOf(0), plot.y + 50);
  await tab.mouse.up();
  expect(Math.abs(daysOf([CANDLES[250][0], (await rangeOf(tab))[0]]))).toBeLessThan(2);

  // The keyboard does all that the pointer does.
  await tab.mouse.move(0, 0);
  await tab.keyboard.press('0');
  expect(await rangeOf(tab)).toEqual(whole);
  await tab.keyboard.press('ArrowLeft');
  await expectReading(494);
  await tab.keyboard.press('+');
  const [start, end] = await rangeOf(tab);
  expect(daysOf([start, end])).toBeCloseTo(500 / 1.6, -1);
  await tab.keyboard.press('Shift+ArrowLeft');
  expect(daysOf([(await rangeOf(tab))[0], start])).toBeCloseTo(62, -1);
  const linear = await pixelsOf(tab);
  await tab.keyboard.press('l');
  expect(await tab.textContent('[aria-pressed=true]')).toBe('Log');
  expect(await pixelsOf(tab)).not.toBe(linear);

  // The list sorts, and a trade in it takes the chart to its dates.
  const [worst, nextWorst] = records(result.bottom_trades);
  const expectAround = async ({ entry_time, exit_time }) => {
    const [from, to] = await rangeOf(tab);
    expect([from <= Date.parse(entry_time), to >= Date.parse(exit_time), daysOf([from, to]) < 70]).toEqual([
      true,
      true,
      true,
    ]);
  };
  await tab.click('[aria-label=Trades] th:has-text("Profit") button');
  const profits = (await textsOf(tab, '[aria-label=Trades] td:nth-child(3)')).map(numberOf);
  expect(profits).toHaveLength(result.total_trades);
  expect(profits).toEqual(profits.toSorted((a, b) => a - b));
  expect(profits[0]).toBeCloseTo(worst.pnl, 1);
  await tab.click('[aria-label=Trades] tbody tr');
  await expectAround(worst);
  await tab.keyboard.press('ArrowDown');
  await tab.keyboard.press('Enter');
  await expectAround(nextWorst);

  await tab.click('.theme');
  expect(await paperOf(tab)).toBe(DARK);
  await tab.setViewportSize({ width: 360, height: 800 });
  await expect.poll(async () => (await tab.locator('canvas').first().boundingBox()).width).toBe(336);
  expect(await overflowOf(tab)).toBe(0);
});

test("a LEAN result's saved page has its equity, calendar and trades", async () => {
  const example = { project_id: 23456789, backtest_id: '26c7bb06b8487cff1c7b3c44652b30f1' };
  const { tab, result } = await openSaved('quantconnect', 'read_backtest_performance', example);
  expect(await tab.title()).toBe(result.picture.title);
  expect(await textsOf(tab, '.pane h2')).toEqual(['Equity (USD)', 'Drawdown']);
  expect(numberOf(await tab.textContent('.reading b'))).toBeCloseTo(result.ending_balance, 1);
  expect(await tab.locator('.calendar td:not(:last-child) button').count()).toBe(result.monthly_returns.rows.length);
  const whole = daysOf(await rangeOf(tab));
  await tab.click('[aria-label=Trades] tbody tr');
  expect(daysOf(await rangeOf(tab))).toBeLessThan(whole / 2);
});

test('inside the MCP Apps bridge, one page shows a run, a sweep and the portfolio', async () => {
  const client = await connectByStdio([programOf('exchanges'), '--demo'], {}, { ...SHOWS_PAGES, ...CURRENT_PROTOCOL });
  onTestFinished(() => client.close());
  const draw = (name, args) =>
    client.callTool({ name: `exchanges_${name}`, arguments: { ...args, generate_chart: true } });
  const { _meta } = (await client.listTools()).tools.find(({ name }) => name === 'exchanges_backtest');
  const [{ text: html }] = (await client.readResource({ uri: _meta.ui.resourceUri })).contents;
  const input = fileURLToPath(new URL('support/app-host.js', import.meta.url));
  const [{ code }] = (await build({ input, write: false, output: { format: 'iife' } })).output;
  const tab = await openTab();
  await tab.addScriptTag({ content: code });
  await tab.evaluate((page) => window.host(page, 'dark'), html);
  const [frame] = tab.mainFrame().childFrames();
  const show = (result) => tab.evaluate((sent) => window.bridge.sendToolResult(sent), result);
  const frameHeight = async () => (await tab.locator('iframe').boundingBox()).height;

  const study = { ohlcv_json: toCsv(CANDLES), strategy_config: { ...crossOf('sma', 5, 20), name: MARKUP } };
  const run = await draw('backtest', study);
  await show(run);
  expect(await frame.textContent('h1')).toBe(`${MARKUP} · Your candles · 1d`);
  expect(await paperOf(frame)).toBe(DARK);
  await expect.poll(frameHeight).toBeGreaterThan(1000);
  await frame.click('[aria-label=Trades] tbody tr');
  expect(daysOf(await rangeOf(frame))).toBeLessThan(100);
  await tab.evaluate(() => window.bridge.setHostContext({ theme: 'light' }));
  await expect.poll(() => paperOf(frame)).toBe('rgb(255, 255, 255)');
  await tab.setViewportSize({ width: 376, height: 800 });

  const sweep = await draw('run_parameter_sweep', {
    ...study,
    grid: { 'fast.period': [3, 5, 8], 'slow.period': [20, 40] },
  });
  await show(sweep);
  const [best] = records(sweep.structuredContent.best);
  await frame.hover('.heat-cells .best');
  const [figure, place] = (await frame.textContent('.section-head [role=status]')).split(' at ');
  expect([numberOf(figure), place]).toEqual([
    expect.closeTo(best.sharpe_ratio, 2),
    `fast.period ${best['fast.period']}, slow.period ${best['slow.period']}`,
  ]);
  expect(await frame.textContent('.notes')).toContain(sweep.structuredContent.verdict);
  expect(await overflowOf(frame)).toBe(0);

  const portfolio = await draw('get_portfolio', {});
  await show(portfolio);
  await frame.waitForSelector('.bars');
  const { net_worth, assets } = portfolio.structuredContent;
  expect(numberOf(await frame.textContent('.stats dd'))).toBe(net_worth);
  expect(await textsOf(frame, '[aria-label=Assets] th')).toEqual(records(assets).map(({ asset }) => asset));
  expect(await frame.textContent('.badge')).toBe('Simulated data');
  expect(await overflowOf(frame)).toBe(0);

  // With no figure the page shows the PNG, and with no picture at all it takes no room.
  await show({ content: run.content });
  await expect.poll(() => frame.evaluate(() => document.querySelector('img')?.naturalWidth)).toBe(1200);
  await show({ content: [] });
  await expect.poll(frameHeight).toBe(0);
});
