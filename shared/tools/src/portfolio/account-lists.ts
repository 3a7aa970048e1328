import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { DAY } from '@marketglass/core/time';
import type { PortfolioAccount } from '@marketglass/markets/capabilities';
import { type Listing, wholeListing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Member, PortfolioVenue, Selection } from '@marketglass/markets/portfolio/members';
import { riskiestFirst, stopsFilterFor } from '@marketglass/markets/risk';
import { readSpelling } from '@marketglass/markets/spelling';
import { matchEveryMarket } from '@marketglass/markets/symbols';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import type { Tool } from '@marketglass/toolkit/tool';
import { balanceLayout, balancesOutput } from '../balances.ts';
import { fillLayout, fillsOutput } from '../fills.ts';
import { presentListing } from '../listing.ts';
import { orderFilterInput } from '../market-fields.ts';
import { matchingOrders, orderMatchInput, pricesFromTickers, withDistances } from '../open-orders.ts';
import { orderLayout, ordersOutput } from '../orders.ts';
import { positionsOutput, presentPositions, riskLayout, withStopCover } from '../positions.ts';
import { sourcedLayout } from '../sourced.ts';
import { accountsTool, periodInput, presentSpan, spanOf, spanOutput } from './accounts-tool.ts';
import { listAcross } from './across-accounts.ts';

/** Throws unless the venue's whole market list has nothing that the filter's symbol could mean. */
async function confirmUnlisted({ venue, open }: Member, { symbol = '', market }: OrderFilter, refusal: CodedError) {
  const spelling = readSpelling(venue.name, symbol, market);
  const { items, complete, warnings, failure } = await open().markets(spelling.kind);
  if (matchEveryMarket(spelling, items).length > 0) throw refusal;
  if (complete) return;
  const doubt = `${refusal.message} It may be one that is missing: ${warnings.join(' ')}`;
  throw new CodedError(failure?.code ?? 'bad_reply', doubt);
}

/**
 * Rows about markets, from every account. An exchange that does not list `filter.symbol` has no such rows, which is no
 * gap. If none lists it, the symbol is probably mistyped, and that is an error.
 */
async function listInMarkets<Item extends { symbol: string; market: string | null }>(
  selection: Selection,
  timing: Timing,
  { subject, ...filter }: OrderFilter & { subject: string },
  read: (account: PortfolioAccount) => Promise<Listing<Item>>,
) {
  const unlisted: CodedError[] = [];
  async function readOrNone(member: Member, account: PortfolioAccount): Promise<Listing<Item>> {
    const outcome = await read(account).catch(expectedFailure);
    if (!(outcome instanceof CodedError)) return outcome;
    if (outcome.code !== 'not_found' || !filter.symbol) throw outcome;
    await confirmUnlisted(member, filter, outcome);
    unlisted.push(outcome);
    return { ...wholeListing([], Date.now()), warnings: [outcome.message] };
  }
  const listing = await listAcross<Item>(selection, timing, {
    read: (inquiry, member) => inquiry.ask(member, subject, (account) => readOrNone(member, account)),
    marketOf: (item) => item,
  });
  if (unlisted.length === selection.members.length) throw unlisted[0];
  return listing;
}

const openOrdersTool = (prefix: string, venues: readonly PortfolioVenue[]) =>
  accountsTool(venues, {
    name: `${prefix}_get_open_orders`,
    title: 'Open orders',
    description: 'Your open orders of every kind, stops included, oldest first, with their distance from the market.',
    reads: ['openOrders', 'tickers', 'markets'],
    input: { ...orderFilterInput, ...orderMatchInput, ...barePageInput },
    output: ordersOutput,
    async run({ symbol, market, side, type, ...page }, selection, { timing }) {
      const listing = await listInMarkets(selection, timing, { subject: 'orders', symbol, market }, async (account) => {
        const orders = matchingOrders(await account.openOrders({ symbol, market }), { side, type });
        return withDistances(orders, pricesFromTickers(account), timing);
      });
      return presentListing('orders', listing, page, sourcedLayout('account', orderLayout));
    },
  });

const positionsTool = (prefix: string, venues: readonly PortfolioVenue[]) =>
  accountsTool(venues, {
    name: `${prefix}_get_positions`,
    title: 'Positions',
    description: 'Your positions in the base coin, riskiest first, with stop cover and distance to liquidation.',
    reads: ['positions', 'openOrders', 'markets'],
    input: { symbol: nameField.optional(), ...barePageInput },
    output: positionsOutput,
    async run({ symbol, ...page }, selection, { timing }) {
      const listing = await listInMarkets(selection, timing, { subject: 'positions', symbol }, async (account) => {
        const held = await account.positions({ symbol });
        return withStopCover(held, () => account.openOrders({ symbol, ...stopsFilterFor(held.items) }), timing);
      });
      return presentPositions(listing, page, sourcedLayout('account', riskLayout), (a, b) =>
        riskiestFirst(a.item, b.item),
      );
    },
  });

const balancesTool = (prefix: string, venues: readonly PortfolioVenue[]) =>
  accountsTool(venues, {
    name: `${prefix}_get_balances`,
    title: 'Balances',
    description: 'Your balances by account and wallet, earn included.',
    reads: ['balances'],
    input: barePageInput,
    output: balancesOutput,
    async run(page, selection, { timing }) {
      const listing = await listAcross(selection, timing, {
        read: (inquiry, member) => inquiry.ask(member, 'balances', (account) => account.balances({})),
      });
      return presentListing('balances', listing, page, sourcedLayout('account', balanceLayout));
    },
  });

const fillsTool = (prefix: string, venues: readonly PortfolioVenue[]) =>
  accountsTool(venues, {
    name: `${prefix}_get_fills`,
    title: 'Own fills',
    description:
      'Your own trades with fees, newest first; 7d by default. Some exchanges give spot fills only by symbol.',
    reads: ['fills', 'markets'],
    input: { ...orderFilterInput, ...periodInput, ...barePageInput },
    output: fillsOutput.extend(spanOutput),
    example: { symbol: 'BTC/USDT' },
    async run(args, selection, { timing }) {
      const filter = { symbol: args.symbol, market: args.market, ...spanOf(args, 7 * DAY) };
      const listing = await listInMarkets(selection, timing, { subject: 'fills', ...filter }, (account) =>
        account.fills(filter),
      );
      return {
        ...presentListing('fills', listing, args, sourcedLayout('account', fillLayout)),
        ...presentSpan(filter),
      };
    },
  });

/** The open orders, positions, balances and fills of every account on the venues, each kind in one table. */
export function accountListTools(prefix: string, venues: readonly PortfolioVenue[]): Tool<unknown>[] {
  return [openOrdersTool, positionsTool, balancesTool, fillsTool].map((build) => build(prefix, venues));
}
