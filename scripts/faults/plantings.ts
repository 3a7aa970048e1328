/** A bug: one expression of the product, and what takes its place. */
export interface Planting {
  bug: string;
  file: string;
  /** It must stand exactly once in the file. */
  right: string;
  wrong: string;
  /** Which of the fault run's calls are made, as its options name them. */
  server: string;
  tool: string;
  kind: string;
}

type Edit = [file: string, right: string, wrong: string];

/** `calls` is a server, the end of a tool's name, and the start of a variant's label if it is not the example. */
function planting(bug: string, calls: string, [file, right, wrong]: Edit, kind = '^(new|long)'): Planting {
  const [server = '', tool, variant = 'example'] = calls.split(' ');
  return { bug, file, right, wrong, server, tool: `${tool} .${variant}`, kind };
}

const LISTING = 'shared/markets/src/listing.ts';
const BY_TIME = 'shared/markets/src/paging/by-time.ts';
const ROW_LISTING = 'shared/markets/src/row-listing.ts';
const STREAM = 'shared/venues/blinkx/src/price-stream.ts';

/** These spoil the healthy answer too, so that only the books can show them. */
const ALWAYS_WRONG = [
  planting('The oldest page of a history is dropped', 'btse get_wallet_history', [
    BY_TIME,
    'windowsFromStart(span, route.windowMs)',
    'windowsFromStart(span, route.windowMs).slice(1)',
  ]),
  planting('Each page starts with the last row of the one before', 'btse get_open_orders', [
    'shared/toolkit/src/paging.ts',
    'comparePositions(layout.positionOf(item), after) > 0',
    'comparePositions(layout.positionOf(item), after) >= 0',
  ]),
  planting("Bybit's fees have the wrong sign", 'exchanges get_pnl', [
    'shared/venues/bybit/src/account/ledger-rows.ts',
    'row.fee ?? 0',
    '-(row.fee ?? 0)',
  ]),
  planting("Hyperliquid's longs are shorts", 'exchanges get_positions', [
    'shared/venues/hyperliquid/src/account/positions.ts',
    'row.szi > 0',
    'row.szi < 0',
  ]),
  planting("BlinkX's longs are shorts", 'blinkx get_positions', [
    'shared/venues/blinkx/src/portfolio.ts',
    "row.quantity > 0 ? 'long' : 'short'",
    "row.quantity > 0 ? 'short' : 'long'",
  ]),
  planting("LEAN's buys are sells", 'quantconnect read_backtest_orders', [
    'servers/quantconnect/src/tools/support/order-filter.ts',
    "order.quantity < 0 ? 'sell' : 'buy'",
    "order.quantity < 0 ? 'buy' : 'sell'",
  ]),
  planting("BTSE's positions are in contracts, not coins", 'btse get_positions', [
    'shared/venues/btse/src/account/positions.ts',
    'inCoins(contracts, row.contractSize)',
    'contracts',
  ]),
  planting("OKX's fees on fills have the wrong sign", 'exchanges get_fills futures', [
    'shared/venues/okx/src/account/fills.ts',
    'feePaid(row.fee)',
    'row.fee',
  ]),
  planting('A yearly funding rate is a fraction, not a percentage', 'bitget get_funding_history', [
    'shared/tools/src/funding.ts',
    'multiply(rate, HOURS_A_YEAR, 100)',
    'multiply(rate, HOURS_A_YEAR)',
  ]),
];

/** These show only when something goes wrong, or time passes. */
const WRONG_UNDER_FAULTS = [
  planting('A list with a failed part is called complete', 'bitget get_open_orders', [
    LISTING,
    'failures.length === 0',
    'true',
  ]),
  planting('A failed part gets no warning', 'bitget get_balances', [
    LISTING,
    '[...describeFailures(failures), ...new Set(listings.flatMap((listing) => listing.warnings))]',
    '[]',
  ]),
  planting('A warning names another part than the one that failed', 'bitget get_fills', [
    LISTING,
    '{ name, error: expectedFailure(error) }',
    '{ name: parts[0].name, error: expectedFailure(error) }',
  ]),
  planting('A failed page is passed over in silence', 'btse get_wallet_history', [
    BY_TIME,
    'stopAt(window, page.message)',
    'joinPages()',
  ]),
  planting('A bad row is dropped in silence', 'blinkx get_orders', [
    'shared/gate/src/rows.ts',
    'faults.push(describeFault(result.error))',
    '0',
  ]),
  planting('A warning of one bad row hides the loss of all', 'btse get_positions', [
    ROW_LISTING,
    'wholeListing(rows, asOf)',
    'wholeListing(faults.length > 0 ? [] : rows, asOf)',
  ]),
  planting('A row is invented beside a warning', 'blinkx get_trades', [
    LISTING,
    '{ ...listing, complete: false, warnings: [...listing.warnings, warning] }',
    "{ ...listing, items: [...listing.items, { ...listing.items[0], trade_id: '1', id: '1' }], complete: false, warnings: [...listing.warnings, warning] }",
  ]),
  planting('Prices are wrong beside a warning', 'bitget get_tickers every', [
    LISTING,
    'listings.flatMap((listing) => listing.items)',
    'listings.flatMap((listing) => listing.items).map((item) => (failures.length > 0 && item.last ? { ...item, last: item.last + 1 } : item))',
  ]),
  planting('A row with one field withheld is all null', 'quantconnect read_lean_versions', [
    'shared/toolkit/src/table.ts',
    'cellOf(row[name])',
    'columns.some((other) => row[other] == null) ? null : cellOf(row[name])',
  ]),
  planting('A missing figure is read as 0', 'blinkx get_holdings', [
    'shared/gate/src/reply-fields.ts',
    'value ?? null',
    'value ?? 0',
  ]),
  planting('A passing fault is not tried again', 'quantconnect read_account', [
    'shared/gate/src/retry.ts',
    'MAX_TRIES[error.code] ?? DEFAULT_TRIES',
    '1',
  ]),
  planting('A reply that is too large is called "not found"', 'quantconnect list_projects', [
    'shared/gate/src/gate.ts',
    "'limit_exceeded'",
    "'not_found'",
  ]),
  planting('A key that the venue echoes is shown', 'bitget get_balances', [
    'shared/core/src/secrets.ts',
    'secrets ? spellings(secrets) : knownSpellings',
    '[]',
  ]),
  planting('A pause for a rate limit never ends', 'bitget get_trades', [
    'shared/gate/src/budgets.ts',
    'performance.now() + ms',
    'performance.now() + 1000 * ms',
  ]),
  planting('A market list with a bad row is kept for an hour', 'exchanges search_markets through', [
    'shared/gate/src/kept-replies.ts',
    'flaw === undefined',
    'true',
  ]),
  planting(
    'A price is kept for an hour',
    'btse get_price',
    ['shared/store/src/cache.ts', "typeof keepMs === 'number' ? keepMs : keepMs(value)", '3_600_000'],
    'warm',
  ),
  planting(
    'A bar is stored while it is forming',
    'exchanges get_candles',
    ['shared/markets/src/candles/pager.ts', 'isOld(open, FINAL_AFTER_MS)', 'true'],
    'warm',
  ),
  planting(
    'A stored entry is read without its checksum',
    'bitget get_indicators',
    [
      'shared/store/src/disk/shelf.ts',
      'cacache.get.byDigest(this.#folder, entry.integrity, { size: entry.size })',
      "process.getBuiltinModule('node:fs/promises').readFile(entry.path)",
    ],
    'damaged',
  ),
  planting(
    "Another instrument's tick is taken for this one's",
    'blinkx run_strategy',
    [STREAM, 'this.#readTick(json.ik, json)', 'this.#readTick(this.#listener.keys()[0], json)'],
    'live',
  ),
  planting(
    'A dropped stream is not reported',
    'blinkx run_strategy',
    ['servers/blinkx/src/prices/live.ts', '(warning) => this.#warn(warning)', '() => {}'],
    'live',
  ),
];

export const PLANTINGS: Planting[] = [...ALWAYS_WRONG, ...WRONG_UNDER_FAULTS];
