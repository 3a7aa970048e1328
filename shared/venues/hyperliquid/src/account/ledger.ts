import { groupBy } from '@marketglass/core/collections';
import { multiply } from '@marketglass/core/decimal';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import type { TimeRange } from '@marketglass/markets/paging/by-time';
import type { Session } from '../address.ts';
import { funding, updates, VENUE } from '../api.ts';
import type { InfoClient } from '../client.ts';
import { readAssetNames, readCollateral } from '../market/assets.ts';
import { gatherDexes, readSpotMarkets } from '../market/markets.ts';
import { dexOf, kindOf, walletOf } from '../market/names.ts';
import type { Change, FillRow } from '../replies/history.ts';
import { feeTokenOf, readFillRows } from './fills.ts';
import { movementsOf } from './movements.ts';
import { readRange } from './paging.ts';

type Entries = Listing<LedgerEntry>;

const PAGING = { pageRows: 500, isOldestFirst: true };

/** The entries, with the gaps of both the rows that they came from and their own making. */
function madeFrom(rows: Listing<unknown>, entries: Entries): Entries {
  const warnings = [...rows.warnings, ...entries.warnings];
  return { items: entries.items, asOf: rows.asOf, complete: rows.complete && entries.complete, warnings };
}

/** Makes an entry for each row about a perpetual, in the collateral of its dex. */
function inCollateral<Row extends { coin: string }>(
  client: InfoClient,
  subject: string,
  rows: Row[],
  toEntry: (row: Row, asset: string) => LedgerEntry,
): Promise<Entries> {
  const byDex = groupBy(rows, ({ coin }) => dexOf(coin));
  async function convert(dex: string): Promise<Entries> {
    const asset = await readCollateral(client, dex);
    return wholeListing(byDex.get(dex)?.map((row) => toEntry(row, asset)) ?? [], client.clock.now());
  }
  return gatherDexes(client, subject, convert, [...byDex.keys()]);
}

function entryOfFill(row: FillRow, part: string, type: LedgerType, asset: string, amount: number): LedgerEntry {
  const { id, time, coin: symbol, dir } = row;
  const wallet = kindOf(symbol) === 'spot' ? 'spot' : walletOf(dexOf(symbol));
  return { id: `${id}-${part}`, time, type, asset, amount, symbol, wallet, venueType: dir ?? 'unknown' };
}

/** Both sides of each spot trade. A spot fill's `closedPnl` is left out, since an exchange of coins is not profit. */
async function spotEntries(client: InfoClient, rows: FillRow[]): Promise<Entries> {
  const markets = rows.length > 0 ? (await readSpotMarkets(client)).items : [];
  const bySymbol = new Map(markets.map((listed) => [listed.symbol, listed]));
  const items = rows.flatMap((row) => {
    const listed = bySymbol.get(row.coin);
    if (!listed || (row.side !== 'buy' && row.side !== 'sell')) return [];
    const bought = row.side === 'buy' ? row.sz : -row.sz;
    return [
      entryOfFill(row, 'base', 'trade', listed.base, bought),
      entryOfFill(row, 'quote', 'trade', listed.quote, multiply(-bought, row.px)),
    ];
  });
  const listing = wholeListing(items, client.clock.now());
  const unread = rows.length - items.length / 2;
  const warning = `${unread} fills in predictions or unlisted pairs are missing, apart from their fees.`;
  return unread > 0 ? withGap(listing, warning) : listing;
}

/** `closedPnl` is before fees, and `fee` includes any builder's fee. */
async function fillEntries(client: InfoClient, fills: Listing<FillRow>): Promise<Entries> {
  const spot = fills.items.filter(({ coin }) => kindOf(coin) === 'spot');
  const closing = fills.items.filter(({ coin, closedPnl }) => kindOf(coin) === 'futures' && closedPnl !== 0);
  const toProfit = (row: FillRow, asset: string) => entryOfFill(row, 'pnl', 'realized_pnl', asset, row.closedPnl);
  async function feeEntries(): Promise<Entries> {
    const assetOf = await readAssetNames(client, fills.items.map(feeTokenOf));
    const items = fills.items.map((row) => entryOfFill(row, 'fee', 'fee', assetOf(feeTokenOf(row)), -row.fee));
    return wholeListing(items, fills.asOf);
  }
  const entries = await gather([
    { name: 'Profits', load: () => inCollateral(client, 'profits', closing, toProfit) },
    { name: 'Fees', load: feeEntries },
    { name: 'Spot trades', load: () => spotEntries(client, spot) },
  ]);
  return madeFrom(fills, entries);
}

/** A row's hash may be all zeros, so it is no id. */
async function readFunding(session: Session, span: TimeRange): Promise<Entries> {
  const rows = await readRange(session, { endpoint: funding, name: 'funding payments', ...PAGING }, span);
  const entries = await inCollateral(
    session.client,
    'funding payments',
    rows.items,
    ({ time, coin, amount }, asset) => ({
      id: `${time}-funding-${coin}`,
      time,
      type: 'funding',
      asset,
      amount,
      symbol: coin,
      wallet: walletOf(dexOf(coin)),
      venueType: 'funding',
    }),
  );
  return madeFrom(rows, entries);
}

const venueTypeOf = (change: Change) => (change.type === 'unknown' ? change.venueType : change.type);

async function readUpdates(session: Session, span: TimeRange): Promise<Entries> {
  const rows = await readRange(session, { endpoint: updates, name: 'ledger rows', ...PAGING }, span);
  const movements = rows.items.flatMap(({ time, delta }) =>
    movementsOf(delta, session.user).map((movement) => ({ ...movement, time, venueType: venueTypeOf(delta) })),
  );
  const tokens = movements.map(({ token }) => token);
  const assetOf = await readAssetNames(session.client, tokens);
  const items = [...groupBy(movements, ({ time, venueType }) => `${time}-${venueType}`)].flatMap(([key, group]) =>
    group.map(({ token, ...rest }, index) => ({ ...rest, id: `${key}-${index}`, asset: assetOf(token), symbol: null })),
  );
  const unknown = new Set(
    rows.items.flatMap(({ delta }) => (delta.type === 'unknown' ? quote(delta.venueType, 40) : [])),
  );
  const treatment = 'Any amount is listed as other, may have the wrong sign, and is in no total.';
  const warnings = [...unknown].map((type) => `${VENUE}'s ledger type ${type} is not known. ${treatment}`);
  // Such a row may be a deposit or a withdrawal, with its amount in a field that we do not read.
  return warnings.reduce<Entries>(withGap, { ...rows, items });
}

/** Profit and fees are only in the fills, and funding and transfers only in their own lists, so nothing comes twice. */
export async function readLedger(session: Session, span: TimeRange): Promise<Entries & { wholeFrom?: number }> {
  let wholeFrom: number | undefined;
  async function readTrading(): Promise<Entries> {
    const fills = await readFillRows(session, span);
    wholeFrom = fills.wholeFrom;
    return fillEntries(session.client, fills);
  }
  const listing = await gather([
    { name: 'Profits and fees', load: readTrading },
    { name: 'Funding payments', load: () => readFunding(session, span) },
    { name: 'Deposits, withdrawals and transfers', load: () => readUpdates(session, span) },
  ]);
  return { ...listing, items: listing.items.filter(({ amount }) => amount !== 0), wholeFrom };
}
