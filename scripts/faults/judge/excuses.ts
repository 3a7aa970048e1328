import type { Answer, Truth } from './answer.ts';
import { type Claim, fitsRow } from './claims.ts';
import { type Difference, IDENTITY } from './differences.ts';
import { namesBars, namesBlank, namesRows, namesSum } from './topics.ts';

/** A venue's row may hold a profit, a fee and a funding payment, each of which is an entry of the ledger. */
const ENTRIES_IN_A_ROW = 3;

/** These may differ in a whole answer: two are made from optional fields, and one names the markets that gave prices. */
const MAY_DIFFER_WHEN_WHOLE = /^(slippage|parameters|\.pricing)\./;

const REPRICING = 0.001;

const allowance = ({ count }: Claim, table: string) => count * (table === 'entries' ? ENTRIES_IN_A_ROW : 1);

export const isCount = ({ table, column = '' }: Difference) => table === '' && /^total($|_(open_)?orders)/.test(column);

/** Whether a count of rows fell, and by no more than the warnings admit to. */
function excusesCount({ row, column = '', value }: Difference, claims: Claim[], truth: Truth): boolean {
  const lost = Number(row[column]) - Number(value);
  const admitted = [...truth.tables.keys()].flatMap((table) =>
    claims.filter(({ text }) => namesRows(table, text)).map((claim) => allowance(claim, table)),
  );
  return lost > 0 && lost <= admitted.reduce((total, count) => total + count, 0);
}

/** A coin whose usual price is missing is valued by another market, such as a perpetual's index, a few ticks away. */
function isRepriced({ row, column = '', value }: Difference, claims: Claim[]): boolean {
  const isNear = Math.abs(Number(value) / Number(row[column]) - 1) < REPRICING;
  return isNear && claims.some(({ text }) => /\bprices\b/.test(text));
}

/** A study of bars with a hole in them is of other bars. It must show the hole, and everything in it may differ. */
function isOtherStudy(answer: Answer, truth: Truth, claims: Claim[]): boolean {
  const isStudy = truth.fields.has('bars') || truth.tables.has('values');
  return isStudy && answer.complete === false && claims.some(({ text }) => namesBars(text));
}

/** The differences that the answer's new warnings do not excuse. */
export function notWarnedOf(differences: Difference[], claims: Claim[], answer: Answer, truth: Truth): Difference[] {
  if (isOtherStudy(answer, truth, claims)) return [];
  const isPartial = answer.complete === false;
  const used = new Map<string, number>();

  function takesRow(claim: Claim, table: string): boolean {
    const key = `${claims.indexOf(claim)} ${table}`;
    const count = (used.get(key) ?? 0) + 1;
    if (!namesRows(table, claim.text) || count > allowance(claim, table)) return false;
    used.set(key, count);
    return true;
  }

  function isExcused(difference: Difference): boolean {
    const { kind, table, row, column = '' } = difference;
    const fitting = table ? claims.filter((claim) => fitsRow(claim, row)) : claims;
    // A sum's row is not of one coin, market or time in the way that the missing rows were.
    const ofSource = claims.filter(({ source }) => !source || !row.account || source === row.account);
    const sumClaims =
      isPartial || isRepriced(difference, claims) || MAY_DIFFER_WHEN_WHOLE.test(`${table}.${column}`) ? ofSource : [];
    if (sumClaims.some(({ text }) => namesSum(table, column, text))) return true;
    if (kind === 'blank') return !isIdentity(difference) && fitting.some(({ text }) => namesBlank(table, column, text));
    if (kind === 'missing row') return isPartial && fitting.some((claim) => takesRow(claim, table));
    return kind === 'changed' && isPartial && isCount(difference) && excusesCount(difference, claims, truth);
  }
  return differences.filter((difference) => !isExcused(difference));
}

/** Only where a row has no id does it need these to be told from another. */
function isIdentity({ table, row, column = '' }: Difference): boolean {
  const needed = IDENTITY.find((name) => name !== 'account' && name !== 'exchange' && name in row);
  return table !== '' && [needed, 'account', 'exchange'].includes(column);
}

/**
 * Whether blanks are the honest result of one withheld field, at `place` in a reply. They must be in one row, or in the
 * rows of one symbol, unless the field was above the reply's rows. No row may lose its name, or more than it keeps.
 */
export function areWithheld(differences: Difference[], place: string): boolean {
  if (differences.some((difference) => difference.kind !== 'blank' || isIdentity(difference))) return false;
  const inRows = differences.filter(({ table }) => table !== '');
  const owners = new Set(inRows.map(({ row }) => row.base ?? row.symbol ?? row.asset ?? row));
  const isInOneRow = /(^|\.)\d+(\.| |$)/.test(place);
  return !isInOneRow || owners.size <= 1;
}
