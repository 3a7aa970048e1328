import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { numeric, upperText } from '@marketglass/gate/reply-fields';
import { gather, type Listing, type Part, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import { listingOf } from '@marketglass/markets/row-listing';
import { z } from 'zod';
import { accountEndpoint } from '../endpoint.ts';
import { CLASSIC_WALLET_ENDPOINTS, CLASSIC_WALLETS, FURTHER_WALLETS } from './classic-wallets.ts';
import type { Session } from './session.ts';
import { UNIFIED_WALLET_ENDPOINTS, UNIFIED_WALLETS } from './unified-wallets.ts';
import { type Holding, holdingsOf, type Wallet, type WalletValue } from './wallets.ts';

type Item = Balance | WalletValue;
type Balances = Listing<Balance> & { values: WalletValue[] };

const earnRow = z
  .object({ coin: upperText, amount: numeric })
  .transform(
    ({ coin, amount }): Holding => ({ asset: coin, total: amount, available: null, locked: null, unrealizedPnl: null }),
  );

/**
 * This route serves both kinds of account, and sums all earn products by coin. The routes of single products are not
 * read, since they would count the same coins again.
 */
const EARN: Wallet = {
  name: 'Earn balances',
  wallet: 'earn',
  endpoint: accountEndpoint('v2/earn/account/assets', 10, holdingsOf(earnRow)),
};

export const BALANCE_ENDPOINTS = [...CLASSIC_WALLET_ENDPOINTS, ...UNIFIED_WALLET_ENDPOINTS, EARN.endpoint];

const isHeld = ({ total, available, locked, extra }: Holding) => Boolean(total || available || locked || extra?.debt);
const balancesIn = ({ items }: Listing<Item>) => items.filter((item) => 'asset' in item);
const valuesIn = ({ items }: Listing<Item>) => items.filter((item) => 'usdtValue' in item);

function partOf(session: Session, { name, wallet, endpoint, params }: Wallet): Part<Item> {
  return {
    name,
    async load() {
      const { data, asOf } = await session.read(endpoint, params);
      const { holdings = [], values = [], faults = [], gap } = data;
      const balances = holdings.filter(isHeld).map((holding) => ({ wallet, ...holding }));
      const listing = listingOf<Item>({ data: { rows: [...balances, ...values], faults }, asOf }, 'Bitget', name);
      return gap ? withGap(listing, gap) : listing;
    },
  };
}

/** Earn answers in either mode, so reading it together with the main wallets would hide a change of mode. */
function readMore(session: Session, read: Listing<Item>, wallets: Wallet[]): Promise<Listing<Item>> {
  return gather([{ name: 'Balances', load: async () => read }, ...wallets.map((wallet) => partOf(session, wallet))]);
}

async function readClassic(session: Session): Promise<Balances> {
  const main = await gather(CLASSIC_WALLETS.map((wallet) => partOf(session, wallet)));
  const values = valuesIn(main);
  const isEarnEmpty = values.some(({ wallet, usdtValue }) => wallet === EARN.wallet && usdtValue === 0);
  const funded = values.filter(({ wallet, usdtValue }) => wallet !== EARN.wallet && usdtValue !== 0);
  const further = funded.flatMap(({ wallet }) => FURTHER_WALLETS.get(wallet) ?? []);
  let listing = await readMore(session, main, isEarnEmpty ? further : [EARN, ...further]);
  for (const { wallet, usdtValue } of funded.filter(({ wallet }) => !FURTHER_WALLETS.has(wallet))) {
    listing = withGap(
      listing,
      `The coins of the wallet ${quote(wallet, 40)}, worth ${usdtValue} USDT, cannot be listed.`,
    );
  }
  return { ...listing, items: balancesIn(listing), values };
}

/** Bitget gives a value only for the trading wallet. The others get null, so that it does not pass for the total. */
async function readUnified(session: Session): Promise<Balances> {
  const main = await gather(UNIFIED_WALLETS.map((wallet) => partOf(session, wallet)));
  const listing = await readMore(session, main, [EARN]);
  const items = balancesIn(listing);
  const unvalued = new Set(items.map(({ wallet }) => wallet).filter((wallet) => wallet !== 'unified'));
  return {
    ...listing,
    items,
    values: [...valuesIn(listing), ...[...unvalued].map((wallet) => ({ wallet, usdtValue: null }))],
  };
}

const WALLET_NAMES = new Set(
  [...CLASSIC_WALLETS, ...[...FURTHER_WALLETS.values()].flat(), ...UNIFIED_WALLETS, EARN]
    .map(({ wallet }) => wallet)
    .filter((wallet) => wallet !== 'all'),
);

/** Each isolated margin pair has a wallet of its own, such as `isolated_margin_btcusdt`. */
const walletGroupOf = (wallet: string) => (wallet.startsWith('isolated_margin_') ? 'isolated_margin' : wallet);

/** The balances of every wallet, or of the one named. The values always cover every wallet. */
export async function readBalances(session: Session, only?: string): Promise<Balances> {
  if (only && !WALLET_NAMES.has(walletGroupOf(only))) {
    throw invalidInput(`Bitget has no wallet ${quote(only, 40)}. Use one of ${[...WALLET_NAMES].join(', ')}.`);
  }
  const listing = await session.inMode((mode) => (mode === 'unified' ? readUnified(session) : readClassic(session)));
  if (!only) return listing;
  return { ...listing, items: listing.items.filter(({ wallet }) => wallet === only || walletGroupOf(wallet) === only) };
}
