import type { Capabilities } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { test } from 'vitest';
import { checkNoLeak, checkRefusals } from './checks/errors.ts';
import { checkBadLaterPages, checkOurPages, checkVenuePages } from './checks/paging.ts';
import { checkEmptyReply, checkMalformedReplies, checkOneBadRow, checkOtherRoutes } from './checks/replies.ts';
import { checkAllowList, checkDeclaredRoutes, checkSpecIsWhole } from './checks/routes.ts';
import { checkFigures, checkMarketTerms } from './checks/units.ts';
import { Read } from './read.ts';
import { CAPABILITIES, SHARED_READS } from './shared-reads.ts';
import type { ContractSpec, OwnReadSpec } from './spec.ts';

type Check = [name: string, run: () => void | Promise<void>];

function readsOf(venue: Venue, { reads, ownReads = {} }: ContractSpec): [name: string, OwnReadSpec][] {
  const shared = CAPABILITIES.flatMap((name): [string, OwnReadSpec][] => {
    const { build, ...shape } = SHARED_READS[name];
    const spec = reads[name];
    return spec && name in venue.routes
      ? [[name, { ...shape, ...spec, tool: build(venue as Venue<Capabilities>) }]]
      : [];
  });
  return [...shared, ...Object.entries(ownReads)];
}

function checksOfRead(read: Read, venue: Venue, { refusals }: ContractSpec): Check[] {
  const { tool, table, paging } = read.spec;
  const checks: Check[] = [
    ['stays inside its declared routes', () => checkDeclaredRoutes(read, venue)],
    ["gives the raw reply's figures in our units", () => checkFigures(read)],
    ['reads an empty reply rightly', () => checkEmptyReply(read)],
    ['never takes a malformed reply for a list', () => checkMalformedReplies(read)],
    ['loses no row in silence when another of its routes fails', () => checkOtherRoutes(read)],
    ['reports one bad row among good ones', () => checkOneBadRow(read)],
    ['gives each refusal its code', () => checkRefusals(read, refusals)],
    ['leaks no key or signature', () => checkNoLeak(read)],
  ];
  if (table === 'markets') checks.push(['states the terms of every market', () => checkMarketTerms(read)]);
  if ('cursor' in tool.input.shape) checks.push(['gives every row once across our pages', () => checkOurPages(read)]);
  if (paging) {
    checks.push(["gives every row once across the venue's pages", () => checkVenuePages(read, paging)]);
    checks.push(['is never whole after a bad later page', () => checkBadLaterPages(read, paging)]);
  }
  return checks;
}

/** Every check of a venue, by name. Each throws if the venue breaks the contract, and must run inside a test. */
export function contractChecks(venue: Venue, spec: ContractSpec): Map<string, Check[1]> {
  const ofReads = readsOf(venue, spec).flatMap(([readName, readSpec]) =>
    checksOfRead(new Read(venue, readSpec, spec.env), venue, spec).map(
      ([name, run]): Check => [`${readName} ${name}`, run],
    ),
  );
  return new Map([
    ['the spec covers the venue', () => checkSpecIsWhole(venue, spec)],
    ['the allow-list holds only reads', () => checkAllowList(venue)],
    ...ofReads,
  ]);
}

/** Declares the tests that every venue must pass on its simulator. */
export function testVenueContract(venue: Venue, spec: ContractSpec): void {
  for (const [name, run] of contractChecks(venue, spec)) test(name, run);
}
