import { asValue } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { subtract, sum } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, mapListing, type Part, withGap } from '@marketglass/exchange/listing';
import type { Balance } from '@marketglass/exchange/model/balance';
import type { Account } from './account.ts';
import { wallets } from './endpoints.ts';
import { readPositionRows } from './positions.ts';
import type { FuturesWalletRow, PositionRow } from './replies/account.ts';
import { listingOf } from './rows.ts';

const CROSS = 'CROSS@';
const ISOLATED = 'ISOLATED@';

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
  const balances = uniqueBy(listing.items, ({ currency }) => currency)
    .filter(({ total }) => total !== 0)
    .map(({ currency: asset, total, available }) => ({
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
      if (listing.items.length > 0) return listing;
      throw new CodedError('not_found', `BTSE has no wallet ${wallet} on this account.`);
    },
  };
}

/** On a unified futures wallet an isolated position draws on a VIRTUAL one, which the wallet route does not take. */
function isolatedWalletOf({ marginType, walletName, positionId, symbol }: PositionRow): string[] {
  if (walletName) return walletName.startsWith(ISOLATED) ? [walletName] : [];
  return String(marginType) === '92' ? [ISOLATED + (positionId?.split('|')[0] ?? `${symbol}-USDT`)] : [];
}

/** BTSE has no list of isolated wallets, so they are found through the positions that use them. */
async function readIsolated(account: Account): Promise<Listing<Wallet>> {
  const positions = await readPositionRows(account);
  const names = new Set(positions.items.flatMap(isolatedWalletOf));
  const listing = await gather([...names].map((name) => futuresPart(account, name)));
  return positions.complete
    ? listing
    : withGap(listing, 'Some positions could not be read, so a wallet may be missing.');
}

async function partsOf(account: Account, wallet: string | undefined): Promise<Part<Wallet>[]> {
  const spot = { name: 'Spot balances', load: () => readSpot(account) };
  const cross = futuresPart(account, CROSS);
  const isolated = { name: 'Isolated wallets', load: () => readIsolated(account) };
  if (wallet === undefined) return [spot, cross, isolated];
  const groups = new Map([
    ['SPOT', [spot]],
    ['CROSS', [cross]],
    ['ISOLATED', [isolated]],
    ['FUTURES', [cross, isolated]],
  ]);
  const name = wallet.toUpperCase().replace(/@$/, '');
  const group = groups.get(name);
  if (group) return group;
  const { id } = await account.candles.findMarket(name.replace(ISOLATED, ''), 'futures').catch((error: unknown) => {
    if (asValue(error).code !== 'not_found') throw error;
    throw invalidInput(`wallet ${quote(wallet, 60)} is not spot, futures, cross, isolated or a futures market.`);
  });
  return [futuresPart(account, ISOLATED + id)];
}

export async function listWallets(account: Account, wallet?: string): Promise<Listing<Wallet>> {
  const listing = await gather(await partsOf(account, wallet));
  if (listing.items.length === 0 && !listing.complete) throw new CodedError('bad_reply', listing.warnings.join(' '));
  return { ...listing, items: uniqueBy(listing.items, ({ name }) => name) };
}
