import { expect } from 'vitest';
import { expectNotWhole, type Fault, type Read } from '../read.ts';
import type { ReadSpec } from '../spec.ts';

type Paging = NonNullable<ReadSpec['paging']>;

const LARGE_PAGE = 5000;

export async function checkOurPages(read: Read): Promise<void> {
  const { rows } = await read.normal();
  const paged = await read.call(undefined, { ...read.spec.args, limit: Math.ceil(rows.length / 3) });
  expect(paged.pages, 'a small limit must take several pages').toBeGreaterThan(1);
  expect(read.keysOf(paged.rows), 'small pages must hold the same rows').toEqual(read.keysOf(rows));
  expect(new Set(read.keysOf(rows)).size, 'a row is listed twice').toBe(rows.length);
}

export async function checkVenuePages(read: Read, { args, total }: Paging): Promise<void> {
  const { rows, isWhole, notices, requests } = await read.call(undefined, { limit: LARGE_PAGE, ...args });
  expect(isWhole, `the pages are not whole: ${notices}`).toBe(true);
  expect(rows.length, 'rows were lost or repeated').toBe(total);
  expect(new Set(read.keysOf(rows)).size, 'a row is listed twice').toBe(total);
  const pages = requests.filter((request) => read.asksForRows(request));
  expect(pages.length, "the spec's paging must take several requests").toBeGreaterThan(1);
}

/** Lets the first page that has rows through, and answers every later one with `later`. */
function afterFirstPage(read: Read, later: (firstPage: string) => Response): Fault {
  let firstPage: string | undefined;
  return read.onRows(async (_request, realText) => {
    const text = await realText();
    if (firstPage) return later(firstPage);
    if (read.spec.rows.read(text).length > 0) firstPage = text;
    return new Response(text);
  });
}

const BAD_LATER_PAGES: Record<string, (firstPage: string) => Response> = {
  'a repeated page': (firstPage) => new Response(firstPage),
  'a later page that fails': () => new Response('Down', { status: 500 }),
  'a malformed later page': () => Response.json({}),
};

export async function checkBadLaterPages(read: Read, { args }: Paging): Promise<void> {
  for (const [name, later] of Object.entries(BAD_LATER_PAGES)) {
    const outcome = await read.call(afterFirstPage(read, later), { limit: LARGE_PAGE, ...args });
    expectNotWhole(outcome, name);
    expect(new Set(read.keysOf(outcome.rows)).size, `${name} gave a row twice`).toBe(outcome.rows.length);
  }
}
