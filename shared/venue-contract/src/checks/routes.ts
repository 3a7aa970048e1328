import { type Route, routeId } from '@marketglass/core/route';
import type { Venue } from '@marketglass/markets/venue';
import { expect } from 'vitest';
import { routesThatMayWrite } from '../allow-list.ts';
import type { Read } from '../read.ts';
import { CAPABILITIES } from '../shared-reads.ts';
import type { ContractSpec } from '../spec.ts';

const endpointsOf = (venue: Venue) => venue.apis.flatMap(({ endpoints }) => endpoints);

export function checkAllowList(venue: Venue): void {
  expect(routesThatMayWrite(endpointsOf(venue)), 'the allow-list may hold only reads').toEqual([]);
}

export function checkSpecIsWhole(venue: Venue, { reads, ownReads = {}, refusals }: ContractSpec): void {
  const declared = CAPABILITIES.filter((name) => name in venue.routes);
  expect(Object.keys(reads).sort(), 'the spec must cover each declared capability').toEqual(declared.sort());
  expect(declared.length + Object.keys(ownReads).length, 'the spec names no read').toBeGreaterThan(0);
  if (reads.ledger) expect(reads.ledger.paging, 'the spec must page the ledger').toBeDefined();
  expect(refusals, "the spec must hold one of the venue's refusals").not.toEqual([]);
}

const patternOf = ({ method, path }: Route) => new RegExp(`^${method} .*${path.replace(/\{\w+\}/g, '[^/]+')}$`);

/** The gate refuses an undeclared route, which spoils the normal read. This also finds a request that avoids the gate. */
export async function checkDeclaredRoutes(read: Read, venue: Venue): Promise<void> {
  const { routes } = read.spec.tool;
  const listed = endpointsOf(venue).map(routeId);
  const unlisted = routes.map(routeId).filter((id) => !listed.includes(id));
  expect(unlisted, 'a declared route is not on the allow-list').toEqual([]);
  const sent = (await read.normal()).requests.map(({ method, path }) => `${method} ${path}`);
  const undeclared = sent.filter((request) => !routes.some((route) => patternOf(route).test(request)));
  expect(undeclared, 'a request went to an undeclared route').toEqual([]);
}
