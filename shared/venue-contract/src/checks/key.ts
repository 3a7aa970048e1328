import { expect } from 'vitest';
import type { Fault, Outcome, Read } from '../read.ts';
import type { AskedKeySpec, Refusal } from '../spec.ts';
import { credentialsOf, HTTP_REFUSALS } from './errors.ts';
import { MALFORMED_BODIES } from './replies.ts';

function expectNoAssurance({ rows }: Outcome, cause: string, columns = ['can_trade', 'can_withdraw']): void {
  for (const column of columns) expect(rows[0]?.[column], `${cause} was read as ${column}: false`).not.toBe(false);
}

export async function checkKeyIsRead(read: Read, { field, tradingValue }: AskedKeySpec): Promise<void> {
  const withField = (value: unknown) =>
    read.call(read.onRows(async (_request, realText) => new Response(field.write(await realText(), value))));
  expect((await read.normal()).rows[0]?.can_trade, "the simulator's key cannot trade").toBe(false);
  expect((await withField(tradingValue)).rows[0]?.can_trade, 'a key that can trade was missed').toBe(true);
  expectNoAssurance(await withField(undefined), 'a reply without its permissions', ['can_trade']);
}

/** Spoils each route alone, since a venue with two keys must not answer for both from one. */
export async function checkKeyIsNeverAssumedSafe(read: Read, ofVenue: Refusal[]): Promise<void> {
  const replies = [
    ...Object.entries(MALFORMED_BODIES).map(([name, rewrite]) => ({ name, rewrite, status: 200 })),
    ...[...ofVenue, ...HTTP_REFUSALS].map(({ status, body }) => {
      return { name: `HTTP ${status} with ${JSON.stringify(body)}`, rewrite: () => JSON.stringify(body), status };
    }),
  ];
  for (const route of new Set((await read.normal()).requests.map((request) => read.routeOf(request)))) {
    const faults = replies.map(
      ({ rewrite, status }): Fault =>
        async (request, realText) =>
          read.routeOf(request) === route ? new Response(rewrite(await realText()), { status }) : undefined,
    );
    for (const [index, outcome] of (await read.callUnderEach(faults)).entries()) {
      expectNoAssurance(outcome, `${replies[index]?.name} from ${route}`);
    }
  }
}

export async function checkFixedAnswer(read: Read, answer: boolean | null): Promise<void> {
  const { rows, requests } = await read.call();
  if (answer === false) expect(requests.flatMap(credentialsOf), 'a key was sent, so name the route').toEqual([]);
  expect({ can_trade: null, can_withdraw: null, ...rows[0] }).toEqual({ can_trade: answer, can_withdraw: answer });
  expect(rows).toHaveLength(1);
}
