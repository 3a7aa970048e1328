import type { Capabilities } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { test } from 'vitest';
import { checkNoLeak, checkRefusals } from './checks/errors.ts';
import { checkFixedAnswer, checkKeyIsNeverAssumedSafe, checkKeyIsRead } from './checks/key.ts';
import { checkLedgerSpans, expectingOnlyItsSpan } from './checks/ledger.ts';
import { checkBadLaterPages, checkOurPages, checkVenuePages } from './checks/paging.ts';
import { checkEmptyReply, checkMalformedReplies, checkOneBadRow, checkOtherRoutes } from './checks/replies.ts';
import { checkAllowList, checkDeclaredRoutes, checkSpecIsWhole } from './checks/routes.ts';
import { checkFigures, checkMarketTerms } from './checks/units.ts';
import { rowsAt } from './raw-rows.ts';
import { Read } from './read.ts';
import { CAPABILITIES, SHARED_READS } from './shared-reads.ts';
import type { ContractSpec, OwnReadSpec, ReadSpec } from './spec.ts';

type Check = [name: string, run: () => void | Promise<void>];

function sharedRead(venue: Venue, name: keyof Capabilities, spec: ReadSpec): OwnReadSpec {
  const { build, ...shape } = SHARED_READS[name];
  return {
    ...shape,
    ...(name === 'ledger' ? expectingOnlyItsSpan(spec) : spec),
    tool: build(venue as Venue<Capabilities>),
  };
}

function listsOf(venue: Venue, { reads, ownReads = {} }: ContractSpec): [name: string, OwnReadSpec][] {
  const shared = CAPABILITIES.flatMap((name): [string, OwnReadSpec][] => {
    const spec = name !== 'keyPermissions' && name in venue.routes && reads[name];
    return spec ? [[name, sharedRead(venue, name, spec)]] : [];
  });
  return [...shared, ...Object.entries(ownReads)];
}

function checksOfKey(venue: Venue, { reads: { keyPermissions: key }, env, refusals }: ContractSpec): Check[] {
  if (!key || !('keyPermissions' in venue.routes)) return [];
  // The whole reply stands for the one row, which the key's own checks judge.
  const wholeReply = { path: 'path' in key ? key.path : /./, rows: rowsAt(), expected: () => ({}) };
  const read = new Read(venue, sharedRead(venue, 'keyPermissions', wholeReply), env);
  if ('always' in key) return [['gives its fixed answer', () => checkFixedAnswer(read, key.always)]];
  return [
    ['stays inside its declared routes', () => checkDeclaredRoutes(read, venue)],
    ['tells a key that can trade from one that cannot', () => checkKeyIsRead(read, key)],
    ['never takes a bad reply for a safe key', () => checkKeyIsNeverAssumedSafe(read, refusals)],
    ['leaks no key or signature', () => checkNoLeak(read)],
  ];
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
  if (tool.name === 'ledger') checks.push(['gives each entry to one span', () => checkLedgerSpans(read)]);
  if ('cursor' in tool.input.shape) checks.push(['gives every row once across our pages', () => checkOurPages(read)]);
  if (paging) {
    checks.push(["gives every row once across the venue's pages", () => checkVenuePages(read, paging)]);
    checks.push(['is never whole after a bad later page', () => checkBadLaterPages(read, paging)]);
  }
  return checks;
}

/** Every check of a venue, by name. Each throws if the venue breaks the contract, and must run inside a test. */
export function contractChecks(venue: Venue, spec: ContractSpec): Map<string, Check[1]> {
  const ofReads = listsOf(venue, spec).flatMap(([readName, readSpec]) =>
    checksOfRead(new Read(venue, readSpec, spec.env), venue, spec).map(
      ([name, run]): Check => [`${readName} ${name}`, run],
    ),
  );
  return new Map([
    ['the spec covers the venue', () => checkSpecIsWhole(venue, spec)],
    ['the allow-list holds only reads', () => checkAllowList(venue)],
    ...ofReads,
    ...checksOfKey(venue, spec).map(([name, run]): Check => [`keyPermissions ${name}`, run]),
  ]);
}

/** Declares the tests that every venue must pass on its simulator. */
export function testVenueContract(venue: Venue, spec: ContractSpec): void {
  for (const [name, run] of contractChecks(venue, spec)) test(name, run);
}
