import { subtract, sum } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { badReply } from '@marketglass/gate/reply';
import { gather, type Listing, mapListing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Session } from '../address.ts';
import { lending, mode, perpetualState, spotState, staking, VENUE, vaults } from '../api.ts';
import { readAssetAt, readAssetNames, readCollateral } from '../market/assets.ts';
import { gatherDexes } from '../market/markets.ts';
import { dexParams, USDC, walletOf } from '../market/names.ts';

type Balances = Listing<Balance>;

function onlyTotal(wallet: string, asset: string, total: number): Balance {
  return { wallet, asset, total, available: null, locked: null, unrealizedPnl: null };
}

async function readSpot({ client, user }: Session): Promise<Balances> {
  const { data, asOf } = await client.read(spotState, { user });
  const listing = listingOf({ data: data.balances, asOf }, VENUE, 'spot balances');
  const tokens = [...listing.items, ...data.evmEscrows].filter(({ total }) => total !== 0).map(({ coin }) => coin);
  const assetOf = await readAssetNames(client, tokens);
  const held = listing.items.map(({ coin, total, hold, spotHold }): Balance => {
    // Under portfolio margin `hold` is less what could be borrowed, and may be negative.
    const locked = Math.max(0, spotHold ?? hold);
    return { ...onlyTotal('spot', assetOf(coin), total), available: Math.max(0, subtract(total, locked)), locked };
  });
  const escrowed = data.evmEscrows.map(({ coin, total }) => onlyTotal('evm_escrow', assetOf(coin), total));
  const balances = { ...listing, items: [...held, ...escrowed] };
  // A negative total is a debt. Beside any other total, the venue's documents do not say how a loan is counted.
  const loans = listing.items.filter(({ total, borrowed }) => borrowed && total >= 0);
  if (loans.length === 0) return balances;
  const amounts = loans.map(({ borrowed, coin }) => `${borrowed} ${assetOf(coin)}`).join(', ');
  return withGap(
    balances,
    `${amounts} is borrowed, and ${VENUE} does not say whether the spot total is after that loan.`,
  );
}

async function readDex({ client, user }: Session, dex: string): Promise<Balances> {
  const { data, asOf } = await client.read(perpetualState, { user, ...dexParams(dex) });
  const { accountValue, totalMarginUsed } = data.marginSummary;
  const { rows, faults } = data.assetPositions;
  if (accountValue === 0 && rows.length === 0) return wholeListing([], asOf);
  // The venue gives the wallet's value with its open profit in it, so the cash is unknown without every position.
  if (faults[0]) throw badReply(VENUE, perpetualState.path, `has a position that cannot be read (${faults[0]})`);
  const unrealizedPnl = sum(rows.map((row) => row.unrealizedPnl));
  const balance = {
    wallet: walletOf(dex),
    asset: await readCollateral(client, dex),
    total: subtract(accountValue, unrealizedPnl),
    available: data.withdrawable,
    locked: totalMarginUsed,
    unrealizedPnl,
  };
  return wholeListing([balance], asOf);
}

/** In a unified account the spot balances hold the perpetuals' margin and profit too. */
async function readPerpetuals(session: Session): Promise<Balances> {
  const { data, asOf } = await session.client.read(mode, { user: session.user });
  if (data === 'unifiedAccount' || data === 'portfolioMargin') return wholeListing([], asOf);
  return gatherDexes(session.client, 'balances', (dex) => readDex(session, dex));
}

async function readVaults({ client, user }: Session): Promise<Balances> {
  const listing = listingOf(await client.read(vaults, { user }), VENUE, 'vault deposits');
  return { ...listing, items: [onlyTotal('vaults', USDC, sum(listing.items.map(({ equity }) => equity)))] };
}

async function readStaking({ client, user }: Session): Promise<Balances> {
  const { data, asOf } = await client.read(staking, { user });
  const total = sum([data.delegated, data.undelegated, data.totalPendingWithdrawal]);
  return wholeListing([onlyTotal('staking', 'HYPE', total)], asOf);
}

/** Portfolio margin lends and borrows the spot balances themselves, so they already hold these amounts. */
async function readLending({ client, user }: Session): Promise<Balances> {
  const { data, asOf } = await client.read(lending, { user });
  const listing = listingOf({ data: data.tokenToState, asOf }, VENUE, 'loans');
  const open = listing.items.filter(([, { supply, borrow }]) => supply !== borrow);
  if (open.length > 0 && (await client.read(mode, { user })).data === 'portfolioMargin') return wholeListing([], asOf);
  const items = await Promise.all(
    open.map(async ([token, { supply, borrow }]) =>
      onlyTotal('lending', await readAssetAt(client, token), subtract(supply, borrow)),
    ),
  );
  return { ...listing, items };
}

const WALLETS = [
  { wallets: ['spot', 'evm_escrow'], name: 'Spot balances', read: readSpot },
  { wallets: ['perps'], name: "Perpetuals' balances", read: readPerpetuals },
  { wallets: ['vaults'], name: 'Vault deposits', read: readVaults },
  { wallets: ['staking'], name: 'Staked coins', read: readStaking },
  { wallets: ['lending'], name: 'Loans', read: readLending },
];

/** The wallet `perps` also means those of builders' dexes, such as `perps:xyz`. */
export async function listBalances(session: Session, given?: string): Promise<Balances> {
  const wanted = given?.toLowerCase();
  const parts = WALLETS.filter(({ wallets }) => !wanted || wallets.includes(wanted.replace(/:.*/, '')));
  if (parts.length === 0) {
    const known = WALLETS.flatMap(({ wallets }) => wallets).join(', ');
    throw invalidInput(`${VENUE} has no wallet ${quote(given, 40)}. Use one of ${known}.`);
  }
  const listing = await gather(parts.map(({ name, read }) => ({ name, load: () => read(session) })));
  const isWanted = ({ wallet }: Balance) => !wanted || wallet === wanted || wallet.startsWith(`${wanted}:`);
  return { ...listing, items: listing.items.filter((row) => (row.total !== 0 || row.unrealizedPnl) && isWanted(row)) };
}

export async function listEquity(session: Session): Promise<Listing<WalletEquity>> {
  return mapListing(await listBalances(session), ({ wallet, asset, total, unrealizedPnl }) => ({
    wallet,
    asset,
    quantity: sum([total, unrealizedPnl ?? 0]),
    ...(wallet === 'vaults' && { isValueOnly: true }),
  }));
}
