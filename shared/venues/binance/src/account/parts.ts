import { gather, type Listing, type Part, wholeListing } from '@marketglass/markets/listing';
import { inverse, linear, portfolioInverse, portfolioLinear, wallet } from '../endpoints.ts';
import { AbsentProduct } from '../failures.ts';
import { dependingOn, keepSelected } from '../listings.ts';
import type { Products } from '../replies/wallets.ts';
import type { Session } from '../session.ts';

export const FUTURES = ['USD-M', 'COIN-M'] as const;
export type Futures = (typeof FUTURES)[number];

export const noRows = <Item>(session: Session) => wholeListing<Item>([], session.now());

export const readProducts = async (session: Session) => (await session.read(wallet.products)).data;

export const isOnPortfolioMargin = (products: Products) => products.isPortfolioMarginRetailEnabled;
export const hasFutures = (products: Products) => products.isFutureEnabled || isOnPortfolioMargin(products);
export const hasMargin = (products: Products) => products.isMarginEnabled || isOnPortfolioMargin(products);
export const hasOptions = (products: Products) => products.isOptionsEnabled;

/** Portfolio margin refuses the futures hosts' signed routes, and has its own instead. */
export async function futuresRoutesOf(session: Session, product: Futures) {
  const isLinear = product === 'USD-M';
  if (isOnPortfolioMargin(await readProducts(session))) return isLinear ? portfolioLinear : portfolioInverse;
  return isLinear ? linear : inverse;
}

/** A part of an account that is read only where `isOn` says that the account has its product. */
export interface AccountPart<Item> extends Part<Item> {
  isOn?: ((products: Products) => boolean) | undefined;
}

/** Loads the parts at once. One that the account lacks has no rows, and one that fails is named. */
export function gatherParts<Item>(session: Session, parts: AccountPart<Item>[]): Promise<Listing<Item>> {
  async function loadIfPresent({ isOn, load }: AccountPart<Item>): Promise<Listing<Item>> {
    if (isOn && !isOn(await readProducts(session))) return noRows(session);
    return load().catch((error: unknown) => {
      if (error instanceof AbsentProduct) return noRows<Item>(session);
      throw error;
    });
  }
  return gather(parts.map((part) => ({ name: `Binance's ${part.name}`, load: () => loadIfPresent(part) })));
}

export function readEachSymbol<Item>(
  session: Session,
  name: string,
  symbols: string[],
  load: (symbol: string) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  return gatherParts(
    session,
    symbols.map((symbol) => ({ name: `${name} on ${symbol}`, load: () => load(symbol) })),
  );
}

/** Reads a route that needs a symbol once for each pair of the isolated margin account. */
export async function forIsolatedPairs<Item>(
  session: Session,
  name: string,
  symbols: string[] | undefined,
  load: (symbol: string) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const pairs = await session.list(wallet.isolatedMargin, 'isolated margin pairs');
  const selected = keepSelected(pairs, symbols).items.map(({ symbol }) => symbol);
  return dependingOn(await readEachSymbol(session, name, selected, load), pairs);
}
