import { hash } from 'node:crypto';
import { invalidInput } from '@marketglass/core/errors';
import type { RawArguments } from './tool.ts';

/** Arguments that may differ from page to page. */
const PAGE_ARGUMENTS = ['cursor', 'limit', 'count', 'generate_chart'];

export function badCursor() {
  const advice = 'Pass next_cursor unchanged, with the same other arguments as before, or leave it out to start again.';
  return invalidInput(`cursor does not belong to this call. ${advice}`);
}

/** Catches a cursor that is passed to another call. It is not a signature and needs no secret, so any replica can check it. */
function checksum(tool: string, args: RawArguments, place: string): string {
  const query = Object.entries(args).filter(([name]) => !PAGE_ARGUMENTS.includes(name));
  return hash('sha256', JSON.stringify([tool, query, place]).toLowerCase(), 'base64url').slice(0, 8);
}

export function sealCursor(tool: string, args: RawArguments, place: string): string {
  return `${checksum(tool, args, place)}${Buffer.from(place).toString('base64url')}`;
}

export function openCursor(tool: string, args: RawArguments, cursor: string): string {
  const place = Buffer.from(cursor.slice(8), 'base64url').toString();
  if (sealCursor(tool, args, place) !== cursor) throw badCursor();
  return place;
}
