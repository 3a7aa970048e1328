import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import { gather, type Listing, type Part, withGap } from '@marketglass/markets/listing';
import type { Span } from '@marketglass/markets/paging/by-time';
import { walletHistory } from '../endpoints.ts';
import type { Product } from '../market/markets.ts';
import type { Session } from '../session.ts';
import { type LedgerEntry, readLegacyEntries, readWalletEntries, type WalletQuery } from './ledger-entries.ts';
import { CROSS, ISOLATED, listWallets } from './wallets.ts';

type Entries = Listing<LedgerEntry>;

/** Wallet v1 keeps 120 days. Counting whole days stays inside that, and makes repeated calls alike. */
const RETENTION_DAYS = 119;
/** Each coin or wallet that is read by name takes a request for every week of the range. */
const MAX_READS_BY_NAME = 10;

const filterEntries = (listing: Entries, keep: (entry: LedgerEntry) => boolean) => ({
  ...listing,
  items: listing.items.filter(keep),
});

const walletPart = (session: Session, name: string, query: WalletQuery, span: Span): Part<LedgerEntry> => ({
  name: `The entries of ${name}`,
  load: () => readWalletEntries(session, query, span),
});

/** When the route that covers everything fails, wallet v1 can still be asked for what the account holds today. */
async function readByName(session: Session, product: Product, span: Span, failure: CodedError): Promise<Entries> {
  const { items } = await listWallets(session, product === 'spot' ? 'spot' : 'isolated');
  const parts = items.flatMap(({ name, balances }) => {
    if (product === 'spot')
      return balances.map(({ asset }) => walletPart(session, asset, { walletType: 'SPOT', asset }, span));
    return name.startsWith(ISOLATED)
      ? [walletPart(session, name, { walletType: 'ISOLATED', walletName: name }, span)]
      : [];
  });
  if (parts.length === 0 || parts.length > MAX_READS_BY_NAME) throw failure;
  const unseen = product === 'spot' ? 'coins with no spot balance' : 'isolated wallets that are empty';
  return withGap(await gather(parts), `Entries of ${unseen} are missing (${failure.code}): ${failure.message}`);
}

function readEverything(session: Session, product: Product, span: Span): Promise<Entries> {
  return readLegacyEntries(session, product, span).catch((error: unknown) => {
    const failure = expectedFailure(error);
    return readByName(session, product, span, failure).catch(() => Promise.reject(failure));
  });
}

/** BTSE refuses to list unified entries for an account that has not moved to the unified futures wallet. */
async function hasUnifiedWallet(session: Session): Promise<boolean> {
  const answer = await session.read(walletHistory, { walletType: 'UNIFIED' }).catch(expectedFailure);
  if (!(answer instanceof CodedError)) return true;
  if (answer.code === 'invalid_input') return false;
  throw answer;
}

async function readUnified(session: Session, span: Span): Promise<Entries | undefined> {
  return (await hasUnifiedWallet(session)) ? readWalletEntries(session, { walletType: 'UNIFIED' }, span) : undefined;
}

/** Futures v2.3 may give a cross entry under a wallet name of its own, as its documentation does. */
function withoutRepeatsOfCross(listing: Entries): Entries {
  const crossIds = new Set(listing.items.filter(({ wallet }) => wallet === CROSS).map(({ id }) => id));
  return filterEntries(listing, ({ id, wallet }) => Boolean(wallet?.includes('@')) || !crossIds.has(id));
}

/** Entries from before a move to the unified wallet stay under the cross and isolated wallets, so all are read. */
async function readRecentFutures(session: Session, span: Span): Promise<Entries> {
  const unified = await readUnified(session, span).catch(expectedFailure);
  // Futures v2.3 may repeat the unified wallet's entries under other ids, so it counts only up to the first of them.
  const later = unified instanceof CodedError ? [] : (unified?.items ?? []);
  const movedAt = later.reduce((first, { time }) => Math.min(first, time), Infinity);
  const readCross = () =>
    readWalletEntries(session, { walletType: 'CROSS' }, span).catch(async (error: unknown) => {
      const everything = await readLegacyEntries(session, 'futures', span).catch(() => Promise.reject(error));
      return filterEntries(everything, ({ wallet, time }) => wallet === CROSS && time < movedAt);
    });
  const readIsolated = async () =>
    filterEntries(
      await readEverything(session, 'futures', span),
      ({ wallet, time }) => wallet !== CROSS && time < movedAt,
    );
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

async function readOlder(session: Session, product: Product, span: Span): Promise<Entries> {
  const listing = await readLegacyEntries(session, product, span);
  if (product === 'spot' || (await hasUnifiedWallet(session).catch(expectedFailure)) === false) return listing;
  const reason = 'BTSE keeps the entries of a unified futures wallet for 120 days';
  return withGap(listing, `${reason}, so some from before ${isoTime(span.end)} may be missing.`);
}

/** One product's entries. On spot, `coins` limits what must be read, but entries of other coins may still come. */
export function readEntries(session: Session, product: Product, span: Span, coins?: string[]): Promise<Entries> {
  const edge = (Math.floor(span.now / DAY) - RETENTION_DAYS) * DAY;
  const recent = { ...span, start: Math.max(span.start, edge) };
  const older = { ...span, end: Math.min(span.end, edge) };
  function readRecent() {
    if (product === 'futures') return readRecentFutures(session, recent);
    if (!coins) return readEverything(session, product, recent);
    return gather(coins.map((asset) => walletPart(session, asset, { walletType: 'SPOT', asset }, recent)));
  }
  const parts = [
    { span: recent, name: `The ${product} entries from ${isoTime(recent.start)}`, load: readRecent },
    {
      span: older,
      name: `The ${product} entries before ${isoTime(older.end)}`,
      load: () => readOlder(session, product, older),
    },
  ];
  return gather(parts.filter((part) => part.span.start < part.span.end));
}
