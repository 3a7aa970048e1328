import type { Listing } from '@marketglass/markets/listing';
import type { WalletEquity } from '@marketglass/markets/model/equity';
import { readBalances } from './balances.ts';
import type { Session } from './session.ts';

/** The kind under which Bitget values a wallet: `usdt_futures` is part of `futures`, and `spot_bots` of `bots`. */
const kindOf = (wallet: string) => /margin|bots|futures$/.exec(wallet)?.[0] ?? wallet;

/** A balance's total already holds its wallet's unrealized profit, and is net of loans. */
export async function readEquity(session: Session): Promise<Listing<WalletEquity>> {
  const { values, ...listing } = await readBalances(session);
  const coins = listing.items.flatMap(({ wallet, asset, total }) =>
    total ? [{ wallet, asset, quantity: total }] : [],
  );
  const listedKinds = new Set(listing.items.map(({ wallet }) => kindOf(wallet)));
  const valuesOnly = values.flatMap(({ wallet, usdtValue, unlistedUsd }): WalletEquity[] => {
    if (unlistedUsd) return [{ wallet, asset: 'USD', quantity: unlistedUsd, isValueOnly: true }];
    const couldNotBeListed = !listing.complete && !listedKinds.has(wallet);
    return couldNotBeListed && usdtValue ? [{ wallet, asset: 'USDT', quantity: usdtValue, isValueOnly: true }] : [];
  });
  return { ...listing, items: [...coins, ...valuesOnly] };
}
