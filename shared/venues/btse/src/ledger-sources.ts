import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import { gather, type Listing, type Part, withGap } from '@marketglass/markets/listing';
import type { Account } from './account.ts';
import { walletHistory } from './endpoints.ts';
import type { Span } from './history.ts';
import { type LedgerEntry, readLegacyEntries, readWalletEntries, type WalletQuery } from './ledger-entries.ts';
import type { Product } from './markets.ts';
import { CROSS, ISOLATED, listWallets } from './wallets.ts';

type Entries = Listing<LedgerEntry>;

/** Wallet v1 keeps 120 days. Counting whole days stays inside that, and makes repeated calls alike. */
const REACH_DAYS = 119;
/** Each takes a request for every week of the range. */
const MAX_WALKS_BY_NAME = 10;

const only = (listing: Entries, keep: (entry: LedgerEntry) => boolean) => ({
  ...listing,
  items: listing.items.filter(keep),
});

const walletPart = (account: Account, name: string, query: WalletQuery, span: Span): Part<LedgerEntry> => ({
  name: `The entries of ${name}`,
  load: () => readWalletEntries(account, query, span),
});

/** When the route that covers everything fails, wallet v1 can still be asked for what the account holds today. */
async function readByName(account: Account, product: Product, span: Span, failure: CodedError): Promise<Entries> {
  const { items } = await listWallets(account, product === 'spot' ? 'spot' : 'isolated');
  const parts = items.flatMap(({ name, balances }) => {
    if (product === 'spot')
      return balances.map(({ asset }) => walletPart(account, asset, { walletType: 'SPOT', asset }, span));
    return name.startsWith(ISOLATED)
      ? [walletPart(account, name, { walletType: 'ISOLATED', walletName: name }, span)]
      : [];
  });
  if (parts.length === 0 || parts.length > MAX_WALKS_BY_NAME) throw failure;
  const unseen = product === 'spot' ? 'coins with no spot balance' : 'isolated wallets that are empty';
  return withGap(await gather(parts), `Entries of ${unseen} are missing (${failure.code}): ${failure.message}`);
}

function readEverything(account: Account, product: Product, span: Span): Promise<Entries> {
  return readLegacyEntries(account, product, span).catch((error: unknown) => {
    const failure = expectedFailure(error);
    return readByName(account, product, span, failure).catch(() => Promise.reject(failure));
  });
}

/** BTSE refuses this question from an account that has not moved to the unified futures wallet. */
async function hasUnifiedWallet(account: Account): Promise<boolean> {
  const answer = await account.read(walletHistory, { walletType: 'UNIFIED' }).catch(expectedFailure);
  if (!(answer instanceof CodedError)) return true;
  if (answer.code === 'invalid_input') return false;
  throw answer;
}

async function readUnified(account: Account, span: Span): Promise<Entries | undefined> {
  return (await hasUnifiedWallet(account)) ? readWalletEntries(account, { walletType: 'UNIFIED' }, span) : undefined;
}

/** Futures v2.3 may give a cross entry under a wallet name of its own, as its documentation does. */
function withoutRepeatsOfCross(listing: Entries): Entries {
  const crossIds = new Set(listing.items.filter(({ wallet }) => wallet === CROSS).map(({ id }) => id));
  return only(listing, ({ id, wallet }) => Boolean(wallet?.includes('@')) || !crossIds.has(id));
}

/** Entries from before a move to the unified wallet stay under the cross and isolated wallets, so all are read. */
async function readRecentFutures(account: Account, span: Span): Promise<Entries> {
  const unified = await readUnified(account, span).catch(expectedFailure);
  // Futures v2.3 may repeat the unified wallet's entries under other ids, so it counts only up to the first of them.
  const later = unified instanceof CodedError ? [] : (unified?.items ?? []);
  const movedAt = later.reduce((first, { time }) => Math.min(first, time), Infinity);
  const readCross = () =>
    readWalletEntries(account, { walletType: 'CROSS' }, span).catch(async (error: unknown) => {
      const everything = await readLegacyEntries(account, 'futures', span).catch(() => Promise.reject(error));
      return only(everything, ({ wallet, time }) => wallet === CROSS && time < movedAt);
    });
  const readIsolated = async () =>
    only(await readEverything(account, 'futures', span), ({ wallet, time }) => wallet !== CROSS && time < movedAt);
  const parts = [
    { name: 'The entries of the cross wallet', load: readCross },
    { name: 'The entries of isolated wallets', load: readIsolated },
  ];
  if (unified) {
    const load = () => (unified instanceof CodedError ? Promise.reject(unified) : Promise.resolve(unified));
    parts.push({ name: 'The entries of the unified wallet', load });
  }
  return withoutRepeatsOfCross(await gather(parts));
}

async function readOlder(account: Account, product: Product, span: Span): Promise<Entries> {
  const listing = await readLegacyEntries(account, product, span);
  if (product === 'spot' || (await hasUnifiedWallet(account).catch(expectedFailure)) === false) return listing;
  const doubt = 'BTSE keeps the entries of a unified futures wallet for 120 days';
  return withGap(listing, `${doubt}, so some from before ${isoTime(span.end)} may be missing.`);
}

/** One product's entries. Of the spot wallet, those of `coins` at least, or of every coin. */
export function readEntries(account: Account, product: Product, span: Span, coins?: string[]): Promise<Entries> {
  const edge = (Math.floor(span.now / DAY) - REACH_DAYS) * DAY;
  const recent = { ...span, start: Math.max(span.start, edge) };
  const older = { ...span, end: Math.min(span.end, edge) };
  function readRecent() {
    if (product === 'futures') return readRecentFutures(account, recent);
    if (!coins) return readEverything(account, product, recent);
    return gather(coins.map((asset) => walletPart(account, asset, { walletType: 'SPOT', asset }, recent)));
  }
  const parts = [
    { span: recent, name: `The ${product} entries from ${isoTime(recent.start)}`, load: readRecent },
    {
      span: older,
      name: `The ${product} entries before ${isoTime(older.end)}`,
      load: () => readOlder(account, product, older),
    },
  ];
  return gather(parts.filter((part) => part.span.start < part.span.end));
}
