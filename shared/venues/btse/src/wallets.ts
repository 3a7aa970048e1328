import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { subtract, sum } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, mapListing, type Part, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Account } from './account.ts';
import { wallets } from './endpoints.ts';
import { readPositionRows } from './positions.ts';
import type { FuturesWalletRow, PositionRow } from './replies/account.ts';
import { listingOf, requireRows } from './rows.ts';

export const CROSS = 'CROSS@';
export const ISOLATED = 'ISOLATED@';

export interface Wallet {
  /** `spot`, or BTSE's name of a futures wallet. */
  name: string;
  balances: Balance[];
  /** A futures wallet's figures over all its assets. */
  margin: FuturesWalletRow | null;
}

function toWallet(row: FuturesWalletRow): Wallet {
  const balanceIn = (holdings: typeof row.assets, asset: string) =>
    sum(holdings.filter(({ currency }) => currency === asset).map(({ balance }) => balance));
  const balances = [...new Set(row.assets.map(({ currency }) => currency))].map((asset) => ({
    wallet: row.wallet,
    asset,
    total: balanceIn(row.assets, asset),
    // What can be used is a figure of the whole wallet, not an asset's total less its use.
    available: null,
    locked: row.assetsInUse ? balanceIn(row.assetsInUse, asset) : null,
    unrealizedPnl: null,
  }));
  return { name: row.wallet, balances: balances.filter(({ total }) => total !== 0), margin: row };
}

async function readSpot(account: Account): Promise<Listing<Wallet>> {
  const listing = listingOf(await account.read(wallets.spot), 'spot balances');
  const balances = uniqueBy(listing.items, ({ asset }) => asset)
    .filter(({ totalAmount }) => totalAmount !== 0)
    .map(({ asset, totalAmount: total, availableAmount: available }) => ({
      wallet: 'spot',
      asset,
      total,
      available,
      locked: subtract(total, available),
      unrealizedPnl: null,
    }));
  return { ...listing, items: [{ name: 'spot', balances, margin: null }] };
}

function futuresPart(account: Account, wallet: string): Part<Wallet> {
  return {
    name: `The balances of ${wallet}`,
    async load() {
      const listing = mapListing(listingOf(await account.read(wallets.futures, { wallet }), 'wallets'), toWallet);
      const items = listing.items.filter(({ name }) => name === wallet);
      if (items.length > 0) return { ...listing, items };
      throw new CodedError('not_found', `BTSE has no wallet ${wallet} on this account.`);
    },
  };
}

/** On a unified futures wallet an isolated position draws on a VIRTUAL one, which the wallet route does not take. */
function isolatedWalletOf({ marginType, walletName, positionId, symbol }: PositionRow): string[] {
  if (walletName) return walletName.startsWith(ISOLATED) ? [walletName] : [];
  return String(marginType) === '92' ? [ISOLATED + (positionId?.split('|')[0] ?? `${symbol}-USDT`)] : [];
}

async function walletsOfPositions(account: Account): Promise<string[]> {
  return [...new Set((await readPositionRows(account)).items.flatMap(isolatedWalletOf))];
}

const isEmpty = ({ balances, margin }: Wallet) =>
  balances.length === 0 && !margin?.totalValue && !margin?.marginBalance;

/** Asked for no wallet, BTSE lists them all. Nothing else shows an isolated wallet that has funds and no position. */
async function readWalletList(account: Account): Promise<Listing<Wallet>> {
  const listing = listingOf(await account.read(wallets.futures), 'futures wallets');
  return mapListing(requireRows(listing, 'futures wallets'), toWallet);
}

/** BTSE's older documentation says that a wallet must be named, so any that the list lacks is asked for by name. */
async function readFutures(account: Account, isWanted: (name: string) => boolean): Promise<Listing<Wallet>> {
  const [list, inUse] = await Promise.all([
    readWalletList(account).catch(expectedFailure),
    walletsOfPositions(account).catch(expectedFailure),
  ]);
  const listed = list instanceof CodedError ? [] : list.items;
  const expected = [...(list instanceof CodedError ? [CROSS] : []), ...(inUse instanceof CodedError ? [] : inUse)];
  const unlisted = expected.filter((name) => isWanted(name) && !listed.some((wallet) => wallet.name === name));
  const byName = unlisted.map((name) => futuresPart(account, name));
  if (list instanceof CodedError) {
    if (byName.length === 0) throw list;
    const unseen = inUse instanceof CodedError ? 'Isolated wallets' : 'Isolated wallets that have no position';
    return withGap(await gather(byName), `${unseen} are missing (${list.code}): ${list.message}`);
  }
  const items = listed.filter((wallet) => isWanted(wallet.name) && (wallet.name === CROSS || !isEmpty(wallet)));
  const listing = await gather([{ name: 'Futures wallets', load: async () => ({ ...list, items }) }, ...byName]);
  if (unlisted.length === 0) return listing;
  return withGap(
    listing,
    "BTSE's list of wallets lacks one that has a position, so it may lack others that have none.",
  );
}

async function partsOf(account: Account, wallet: string | undefined): Promise<Part<Wallet>[]> {
  const spot = { name: 'Spot balances', load: () => readSpot(account) };
  const futures = { name: 'Futures balances', load: () => readFutures(account, () => true) };
  if (wallet === undefined) return [spot, futures];
  const groups = new Map([
    ['SPOT', [spot]],
    ['FUTURES', [futures]],
    ['CROSS', [futuresPart(account, CROSS)]],
    ['ISOLATED', [{ name: 'Isolated wallets', load: () => readFutures(account, (name) => name !== CROSS) }]],
  ]);
  const name = wallet.toUpperCase().replace(/@$/, '');
  const group = groups.get(name);
  if (group) return group;
  const { id } = await account.candles.findMarket(name.replace(ISOLATED, ''), 'futures').catch((error: unknown) => {
    if (expectedFailure(error).code !== 'not_found') throw error;
    throw invalidInput(`wallet ${quote(wallet, 60)} is not spot, futures, cross, isolated or a futures market.`);
  });
  return [futuresPart(account, ISOLATED + id)];
}

export async function listWallets(account: Account, wallet?: string): Promise<Listing<Wallet>> {
  const listing = await gather(await partsOf(account, wallet));
  if (listing.items.length === 0 && !listing.complete) throw new CodedError('bad_reply', listing.warnings.join(' '));
  return { ...listing, items: uniqueBy(listing.items, ({ name }) => name) };
}
