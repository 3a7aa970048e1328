// The saved page of a run of 100,000 bars and 5,000 trades: its size, and its time to draw beside an empty page's.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '@marketglass/testing/browser';
import { runCommand } from '@marketglass/testing/programs';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { crossOf } from '@marketglass/testing/strategies';
import { median, requireTarget } from '../support/measure.ts';
import { scratchFile } from './workbench.ts';

const BARS = 100_000;
const MIN_TRADES = 5000;
const MAX_MEGABYTES = 5;
const MAX_RATIO = 20;
const ROUNDS = 9;

const empty = scratchFile('empty.html', '<!doctype html><title>Empty</title><p>Empty</p>');
const full = scratchFile('run.html', '');
const ohlcv_file = scratchFile('bars.csv', toCsv(randomWalk('page', BARS, { volatility: 0.004 })));
const args = { ohlcv_file, strategy_config: { ...crossOf('sma', 4, 11), fees: 0 } };
const saved = runCommand(
  'bitget',
  ['call', 'backtest', JSON.stringify(args), '--json', '--report', full],
  {},
  dirname(full),
);
if (saved.status !== 0) throw new Error(saved.stderr);
const { bars, total_trades: trades } = JSON.parse(saved.stdout);
const megabytes = statSync(full).size / 1e6;

/** Runs in the page. Gives the time since the navigation began, once a frame that holds `selector` has been painted. */
const paintedAt = (selector: string) => `window.painted = new Promise((done) => {
  const look = () => document.querySelector('${selector}') ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

const browser = await launchChromium();

async function load(path: string, selector: string) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.addInitScript(paintedAt(selector));
  await page.goto(pathToFileURL(path).href);
  const ms = Number(await page.evaluate('window.painted'));
  const text = await page.innerText('body');
  await page.close();
  return { ms, text };
}

const rounds = [];
for (let round = 0; round < ROUNDS; round++)
  rounds.push({ empty: await load(empty, 'p'), full: await load(full, 'canvas') });
await browser.close();

const emptyMs = median(rounds.map((round) => round.empty.ms));
const fullMs = median(rounds.map((round) => round.full.ms));
const text = rounds[0]?.full.text ?? '';
const isWhole =
  text.includes(trades.toLocaleString('en-US')) && !/To fit this page|kept joined|thinned|the first/.test(text);
console.log(`${bars} bars and ${trades} trades, with two plots: ${megabytes.toFixed(2)} MB`);
console.log(
  `Drawn in ${fullMs.toFixed(0)} ms, which is ${(fullMs / emptyMs).toFixed(1)} times an empty page's ${emptyMs.toFixed(0)} ms`,
);
requireTarget(
  bars === BARS && trades >= MIN_TRADES && isWhole,
  'a page that holds every bar and at least 5,000 trades',
);
requireTarget(megabytes < MAX_MEGABYTES, `a page under ${MAX_MEGABYTES} MB`);
requireTarget(fullMs / emptyMs < MAX_RATIO, `drawn within ${MAX_RATIO} times an empty page's load`);
