import { lowerText } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { accountEndpoint } from '../endpoint.ts';
import { venueCodeOf } from '../failures.ts';
import { optionalCode } from '../fields.ts';
import { classicInfo, IS_UNIFIED, type Session } from './session.ts';

const UNKNOWN = { canTrade: null, canWithdraw: null };

export const unifiedInfo = accountEndpoint(
  'v3/account/info',
  5,
  z.object({ permType: optionalCode, permissions: z.array(lowerText).nullish() }),
);

/** Bitget's codes end in `r` for reading and `w` for writing. These write to spot, margin, futures and copy trading. */
const TRADES = /^(trade|(st|sm|co|cp|tt)ow)$/;
const WITHDRAWS = /^(withdraw|wwow)$/;
/** Reading, transfers between the owner's wallets, and the tax and P2P searches. */
const HARMLESS = /^(readonly|\w+r|wtow|taxw|p2pw)$/;

function classicPermissions(codes: string[]) {
  const areAllKnown = codes.every((code) => [TRADES, WITHDRAWS, HARMLESS].some((known) => known.test(code)));
  const grants = (pattern: RegExp) => codes.some((code) => pattern.test(code)) || (areAllKnown ? false : null);
  return { canTrade: grants(TRADES), canWithdraw: grants(WITHDRAWS) };
}

async function readUnified(session: Session) {
  const { permType, permissions } = (await session.read(unifiedInfo)).data;
  if (!permType || !permissions) return UNKNOWN;
  return {
    canTrade: permType.includes('write') && permissions.some((name) => /trade|order/.test(name)),
    canWithdraw: permissions.includes('withdraw'),
  };
}

/** The classic route's refusal shows a unified account, so the mode need not be asked first. */
export async function readKeyPermissions(session: Session) {
  try {
    const { authorities } = (await session.read(classicInfo)).data;
    return authorities?.length ? classicPermissions(authorities) : UNKNOWN;
  } catch (error) {
    if (venueCodeOf(error) === IS_UNIFIED) return readUnified(session);
    throw error;
  }
}
