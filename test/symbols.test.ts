import { CodedError } from '@marketglass/core/errors';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { COINS } from '@marketglass/markets/simulation/coins';
import { readSpelling } from '@marketglass/markets/spelling';
import { findListed, matchEveryMarket } from '@marketglass/markets/symbols';
import { connect } from '@marketglass/testing/connect';
import { loadDefinition } from '@marketglass/testing/servers';
import { binance } from '@marketglass/venue-binance';
import { bitget as bitgetVenue } from '@marketglass/venue-bitget';
import { BITGET_MARKETS } from '@marketglass/venue-bitget/simulator';
import { btseCandleSource } from '@marketglass/venue-btse';
import { BTSE_MARKETS } from '@marketglass/venue-btse/simulator';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const bitget = await loadDefinition('bitget');
const btse = await loadDefinition('btse');

const RUNS = { seed: 12, numRuns: 500 };

const spot = (symbol, base, quote) => ({ symbol, market: 'spot', base, quote, settle: null });
const contract = (symbol, base, quote, { settle = quote, expiry } = {}) => ({
  symbol,
  market: expiry ? 'future' : 'perpetual',
  ...{ base, quote, settle, expiry },
});

const yymmdd = (time) => time && new Date(time).toISOString().slice(2, 10).replaceAll('-', '');
const simulatedVenue = (await bitget.loadSimulator()).createSimulator().venue;
const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
const finderOf = (venue) => (symbol, kind) => venue.accounts(runtime).get().candles.findMarket(symbol, kind);

/** Names that real venues list and that trip a careless reader. */
const AWKWARD = [
  spot('PEPEUSDT', 'PEPE', 'USDT'),
  spot('PERPUSDT', 'PERP', 'USDT'),
  spot('1INCHUSDT', '1INCH', 'USDT'),
  spot('WBTCUSDT', 'WBTC', 'USDT'),
  spot('W-BTC', 'W', 'BTC'),
  spot('ETHBTC', 'ETH', 'BTC'),
  spot('K_SATS-USD', 'K_SATS', 'USD'),
  contract('1000PEPEUSDT', '1000PEPE', 'USDT'),
  contract('PERPUSDT', 'PERP', 'USDT'),
  contract('ETHUSDT', 'ETH', 'USDT'),
  contract('ETHUSDT_270326', 'ETH', 'USDT', { expiry: '270326' }),
  contract('ETHUSDT_270625', 'ETH', 'USDT', { expiry: '270625' }),
  contract('SOLUSDC', 'SOL', 'USDC'),
];

function findAmong(markets) {
  const list = (isSpot) => async () => markets.filter(({ market }) => (market === 'spot') === isSpot);
  return (symbol, kind) => findListed({ venue: 'Example', spot: list(true), futures: list(false) }, symbol, kind);
}

/** What each simulator lists, taken from its own tables and not from the adapter under test. */
const VENUES = [
  {
    name: 'Bitget',
    find: finderOf(bitgetVenue),
    markets: BITGET_MARKETS.map(({ symbol, category, quote, asset, expiresAt }) =>
      category === 'SPOT'
        ? spot(symbol, asset.name, quote)
        : contract(symbol, asset.name, quote, {
            settle: quote === 'USD' ? asset.name : quote,
            expiry: yymmdd(expiresAt),
          }),
    ),
  },
  {
    name: 'Binance',
    find: finderOf(binance),
    markets: Object.values(COINS).flatMap(({ name }) =>
      [spot, contract].map((make) => make(`${name}USDT`, name, 'USDT')),
    ),
  },
  {
    name: 'BTSE',
    find: finderOf(btseCandleSource),
    markets: BTSE_MARKETS.map(({ symbol, product, asset }) =>
      (product === 'spot' ? spot : contract)(symbol, asset.name, 'USDT', { expiry: /\d{6}/.exec(symbol)?.[0] }),
    ),
  },
  { name: 'Example', find: findAmong(AWKWARD), markets: AWKWARD },
];

const SEPARATORS = ['', '/', '-', '_', ' ', '.'];

/** On spot, WBTC is both a coin and the pair W/BTC. */
const isAmbiguous = (text) => /^WBTC(-SPOT|_SPBL)?$/.test(text);

/** The spellings that state a market's coins and its terms. */
function spellingsOf({ market, base, quote, settle, expiry }) {
  const suffix = settle === base ? 'DMCBL' : { USDT: 'UMCBL', USDC: 'CMCBL' }[settle];
  const endings = {
    spot: ['-SPOT', '_SPBL'],
    perpetual: [`:${settle}`, ...(suffix ? [`_${suffix}`] : [])],
    future: [`:${settle}-${expiry}`],
  };
  return SEPARATORS.flatMap((separator) => endings[market].map((ending) => base + separator + quote + ending));
}

/** Those, and the spellings that leave the settle coin or the type to the venue. */
function usualSpellingsOf(listed) {
  const { market, base, quote, expiry } = listed;
  const endings = { spot: [''], perpetual: ['.P', '-PERP', '_PERP', '-SWAP'], future: [`_${expiry}`, `-${expiry}`] };
  const short = SEPARATORS.flatMap((separator) => endings[market].map((ending) => base + separator + quote + ending));
  return [...spellingsOf(listed), ...short].filter((text) => !isAmbiguous(text));
}

const nameOf = (listed) => `${listed.market} ${listed.symbol}`;

async function outcomeOf(find, symbol, kind?) {
  try {
    return nameOf(await find(symbol, kind));
  } catch (error) {
    if (error instanceof CodedError && ['not_found', 'invalid_input'].includes(error.code)) return 'refused';
    throw error;
  }
}

describe.each(VENUES)('$name', ({ name, find, markets }) => {
  const anyMarket = fc.constantFrom(...markets);
  const anyOf = (field, ...more) =>
    fc.constantFrom(...new Set(markets.map((listed) => listed[field]).filter(Boolean)), ...more);

  test('every usual spelling of every listed market gives that market, with its settle coin', async () => {
    for (const listed of markets) {
      const { symbol, market, settle } = listed;
      expect(await find(symbol, market === 'spot' ? 'spot' : 'futures')).toMatchObject({ symbol, market, settle });
      for (const spelling of usualSpellingsOf(listed)) {
        for (const text of [spelling, ` ${name}:${spelling} `.toLowerCase()]) {
          expect(await outcomeOf(find, text), text).toBe(nameOf(listed));
        }
      }
    }
  });

  test('with a coin, the type or the expiry changed, a spelling gives the market that it then names, or none', async () => {
    const changes = fc.record(
      {
        base: anyOf('base', '1000BTC', 'BT'),
        quote: anyOf('quote', 'USDC', 'USD', 'EUR'),
        settle: anyOf('settle', 'USDC', 'BTC', 'ETH'),
        expiry: anyOf('expiry', '991231'),
        market: fc.constantFrom('spot', 'perpetual', 'future'),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(anyMarket, changes, fc.nat(), async (listed, changed, pick) => {
      const wanted = { ...listed, settle: listed.settle ?? 'USDT', expiry: listed.expiry ?? '991231', ...changed };
      const text = spellingsOf(wanted).at(pick % spellingsOf(wanted).length);
      fc.pre(!isAmbiguous(text));
      const named = markets.filter((other) => spellingsOf(other).includes(text)).map(nameOf);
      expect(await outcomeOf(find, text), text).toBe(named[0] ?? 'refused');
      const rows = markets.map((row) => ({
        ...row,
        expiresAt: row.expiry && Date.parse(row.expiry.replace(/(..)(..)(..)/, '20$1-$2-$3')),
      }));
      const filtered = matchEveryMarket(readSpelling(name, text), rows).map(nameOf);
      expect(filtered, text).toEqual(named);
    });
    await fc.assert(property, RUNS);
  });

  test('a separator inside a coin, or the prefix of anything else, names no market', async () => {
    const mistake = fc.oneof(
      fc.tuple(fc.nat(), fc.constantFrom('/', '-', '_', ' ')).map(([at, separator]) => ({ at, separator })),
      fc
        .constantFrom('ETH', 'BTC', 'BYBIT', 'NYSE', 'BITGET', 'BINANCE', 'BTSE')
        .filter((prefix) => prefix !== name.toUpperCase()),
    );
    const property = fc.asyncProperty(anyMarket, mistake, async (listed, wrong) => {
      const [text] = spellingsOf(listed);
      const at = 1 + (wrong.at % (listed.base.length + listed.quote.length - 1));
      const mistyped = wrong.separator ? text.slice(0, at) + wrong.separator + text.slice(at) : `${wrong}:${text}`;
      fc.pre(!markets.some((other) => spellingsOf(other).includes(mistyped)));
      expect(await outcomeOf(find, mistyped), mistyped).toBe('refused');
    });
    await fc.assert(property, RUNS);
  });

  test('a slip of one key gives the same market, a refusal, or a market that the text really spells', async () => {
    const slip = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'BCDPTUW01:/-_'));
    const property = fc.asyncProperty(anyMarket, fc.nat(), slip, async (listed, pick, [place, cut, key]) => {
      const spelling = spellingsOf(listed).at(pick % spellingsOf(listed).length);
      const at = place % spelling.length;
      const text = spelling.slice(0, at) + key + spelling.slice(at + cut);
      const spelled = markets.filter((other) => usualSpellingsOf(other).includes(text)).map(nameOf);
      expect([nameOf(listed), 'refused', ...spelled], text).toContain(await outcomeOf(find, text));
    });
    await fc.assert(property, RUNS);
  });
});

describe('awkward names', () => {
  const find = findAmong(AWKWARD);

  test.each([
    ['PEPE/USDT:USDT', 'It lists 1000PEPE/USDT:USDT.'],
    ['1000PEPE/USDT', 'It lists PEPE/USDT, 1000PEPE/USDT:USDT.'],
    ['SATS/USD', 'It lists K_SATS/USD.'],
    ['WBTC', 'could mean WBTCUSDT or W-BTC'],
    ['OKX:ETHBTC', 'names a market on OKX'],
    ['ETHUSDT_270326.P', 'lists no futures market'],
    ['ETH:USDT', 'lists no futures market'],
    ['SOL-PERP', 'lists no futures market'],
  ])('%s is refused: %s', async (symbol, message) => {
    await expect(find(symbol)).rejects.toThrow(message);
  });

  test.each([
    ['PERP', 'spot PERPUSDT'],
    ['PERP-PERP', 'perpetual PERPUSDT'],
    ['1000PEPEUSDT', 'perpetual 1000PEPEUSDT'],
    ['ETHUSDTPERP', 'perpetual ETHUSDT'],
    ['ETH-270625', 'future ETHUSDT_270625'],
  ])('%s is the %s', async (symbol, expected) => {
    expect(await outcomeOf(find, symbol)).toBe(expected);
  });

  test('of two listings of the same coins, the one named after them is meant', async () => {
    const twice = findAmong([contract('ETHUSDTOLD', 'ETH', 'USDT'), contract('ETHUSDT', 'ETH', 'USDT')]);
    expect(await outcomeOf(twice, 'ETH/USDT:USDT')).toBe('perpetual ETHUSDT');
  });
});

describe('through a client', () => {
  const NO_MARKET = ['BTC/USDT:USDC', 'BTC/USDT:BTC', 'ETH:BTCUSDT', 'BT/CUSDT', 'BTCUSDT_DMCBL', 'BTCUSDT_CMCBL'];

  test.each([
    ['bitget_get_candles', bitget, { timeframe: '1h' }],
    ['bitget_get_open_orders', bitget, {}],
    ['btse_get_ohlcv', btse, { resolution: '60' }],
    ['btse_get_open_orders', btse, {}],
    ['btse_get_wallet_history', btse, {}],
  ])('%s refuses a spelling that names no market, and asks for no candles', async (tool, server, args) => {
    const { failure, requests } = await connect(server);
    for (const symbol of NO_MARKET) {
      expect(await failure(tool, { ...args, symbol }), symbol).toMatchObject({ code: 'not_found' });
    }
    expect(await failure(tool, { ...args, symbol: 'BINANCE:BTCUSDT' })).toMatchObject({ code: 'invalid_input' });
    expect(requests.filter(({ path }) => /candles|klines/.test(path))).toEqual([]);
  });

  test("Bitget's names for its USDC and coin-margined contracts give those, or nothing", async () => {
    const { call, failure } = await connect(bitget);
    for (const [symbol, expected] of [
      ['BTCPERP', 'BTCPERP'],
      ['BTCPERP_CMCBL', 'BTCPERP'],
      ['BTC-PERP', 'BTCUSDT'],
      ['BTC/USD:BTC', 'BTCUSD_CM'],
      ['btcusd_cm', 'BTCUSD_CM'],
    ]) {
      expect((await call('bitget_get_order_book', { symbol })).symbol, symbol).toBe(expected);
    }
    expect(await failure('bitget_get_order_book', { symbol: 'ETHPERP' })).toMatchObject({ code: 'not_found' });
  });
});
