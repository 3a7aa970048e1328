import type { Environment } from '@marketglass/core/settings';
import { bodyFields } from '@marketglass/gate/request-body';
import type { Venue } from '@marketglass/markets/venue';
import { connect, type SentRequest, type TestSetup } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import { defineServer, type ServerDefinition } from '@marketglass/toolkit/server';
import type { Row, Table } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import type { OwnReadSpec } from './spec.ts';

/** What a client learns from a call, followed to its last page. */
export interface Outcome {
  rows: Row[];
  /** Whether every page was a result that claimed to be complete, or had only the spec's standing warnings. */
  isWhole: boolean;
  errorCode: string | undefined;
  /** The error's message and the warnings, apart from the standing ones. */
  notices: string[];
  /** The whole of every result, as JSON. */
  text: string;
  pages: number;
  requests: SentRequest[];
}

/** Answers in the simulator's place, or returns nothing to leave the request to it. */
export type Fault = (request: SentRequest, realText: () => Promise<string>) => ReturnType<Responder>;
type Responder = NonNullable<TestSetup['venue']>;

/** More pages than this mean that a cursor goes round in a circle. */
const MAX_PAGES = 100;

export function listOf(rows: Row | Row[] | undefined): Row[] {
  if (!rows) return [];
  return Array.isArray(rows) ? rows : [rows];
}

/** One read of a venue, mounted as a server's only tool and called through a real MCP client. */
export class Read {
  readonly spec: OwnReadSpec;
  readonly #server: ServerDefinition;
  readonly #env: Environment;
  #normal: Promise<Outcome & { expected: Row[] }> | undefined;

  constructor(venue: Venue, spec: OwnReadSpec, env: Environment = {}) {
    const { id: name, name: title, variables, loadSimulator } = venue;
    const tools = [spec.tool];
    this.#server = defineServer({ name, title, instructions: title, variables, loadSimulator, tools, checks: [] });
    this.spec = spec;
    this.#env = env;
  }

  /** The request's path, and the values of those fields of its body that tell routes apart. */
  routeOf({ path, body }: SentRequest): string {
    const rule = this.spec.tool.routes.find((route) => route.body?.fixed && path.endsWith(route.path))?.body;
    if (!rule) return path;
    const fixed = bodyFields(body, rule.format)?.filter(([name]) => rule.fixed?.[name] !== undefined) ?? [];
    return [path, ...fixed.map(([name, value]) => `${name}=${value}`)].join(' ');
  }

  asksForRows(request: SentRequest): boolean {
    return this.spec.path.test(this.routeOf(request));
  }

  /** Applies a fault only to the requests whose replies hold the rows. */
  onRows(fault: Fault): Fault {
    return (request, realText) => (this.asksForRows(request) ? fault(request, realText) : undefined);
  }

  /** What identifies each row, sorted. */
  keysOf(rows: Row[]): string[] {
    return rows.map((row) => this.spec.keyColumns.map((column) => row[column]).join(' ')).sort();
  }

  /** The rows that agree with `expected` in every key column that it states. */
  rowsLike(expected: Row, rows: Row[]): Row[] {
    const stated = this.spec.keyColumns.filter((column) => column in expected);
    return rows.filter((row) => stated.every((column) => row[column] === expected[column]));
  }

  expectedFrom(rawRows: unknown[], request: SentRequest): Row[] {
    return rawRows.flatMap((raw) => listOf(this.spec.expected(raw, request)));
  }

  /** The read with no fault, made once, and the rows that the spec expects from its raw replies. */
  normal() {
    this.#normal ??= this.#record();
    return this.#normal;
  }

  async #record() {
    const expected: Row[] = [];
    const outcome = await this.call(
      this.onRows(async (request, realText) => {
        const text = await realText();
        expected.push(...this.expectedFrom(this.spec.rows.read(text), request));
        return new Response(text);
      }),
    );
    expect(outcome.isWhole, `the simulator's answer is not whole: ${outcome.notices}`).toBe(true);
    expect(expected.length, 'the spec must expect some rows').toBeGreaterThan(0);
    return { ...outcome, expected };
  }

  /** Calls the tool on a new server, so that no cache hides the fault. */
  async call(fault?: Fault, args = this.spec.args): Promise<Outcome> {
    const { outcome, timesApplied } = await (await this.#connect())(fault, args);
    if (fault) expect(timesApplied, `no request fitted the spec. ${outcome.notices}`).toBeGreaterThan(0);
    return outcome;
  }

  /**
   * Calls the tool once under each fault. A new server costs most of a call's time, so one is reused. If a fault then
   * meets fewer requests than the first did, a cache or a pause may have hidden it, and it is tried on a new server.
   */
  async callUnderEach(faults: Fault[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    let call = await this.#connect();
    let timesAtFirst: number | undefined;
    for (const fault of faults) {
      let attempt = await call(fault, this.spec.args);
      timesAtFirst ??= attempt.timesApplied;
      if (attempt.timesApplied < timesAtFirst) {
        call = await this.#connect();
        attempt = await call(fault, this.spec.args);
      }
      expect(attempt.timesApplied, `no request fitted the spec. ${attempt.outcome.notices}`).toBeGreaterThan(0);
      outcomes.push(attempt.outcome);
    }
    return outcomes;
  }

  async #connect() {
    let currentFault: Fault | undefined;
    let timesApplied = 0;
    const { raw, requests } = await connect(this.#server, {
      env: this.#env,
      async venue(request, simulated) {
        const reply = await currentFault?.(request, async () => (await simulated()).text());
        if (reply) timesApplied++;
        return reply;
      },
    });
    return async (fault: Fault | undefined, args: RawArguments = {}) => {
      currentFault = fault;
      timesApplied = 0;
      const outcome = await this.#readPages((cursor) => raw(this.spec.tool.name, cursor ? { ...args, cursor } : args));
      expect(outcome.errorCode, `${outcome.notices}`).not.toBe('internal');
      return { outcome: { ...outcome, requests: requests.splice(0) }, timesApplied };
    };
  }

  #trustOf(isComplete: boolean, warnings: string[]) {
    const { standingWarnings: standing } = this.spec;
    if (!standing?.length) return { isWhole: isComplete, notices: warnings };
    expect(isComplete, 'a read with standing warnings must say that it is incomplete').toBe(false);
    const notices = warnings.filter((warning) => !standing.includes(warning));
    return { isWhole: notices.length === 0 && standing.every((warning) => warnings.includes(warning)), notices };
  }

  async #readPages(callPage: (cursor?: string) => Promise<CallToolResult>) {
    const outcome: Outcome = {
      rows: [],
      isWhole: true,
      errorCode: undefined,
      notices: [],
      text: '',
      pages: 0,
      requests: [],
    };
    let cursor: string | undefined;
    do {
      const result = await callPage(cursor);
      outcome.text += JSON.stringify(result);
      if (result.isError) {
        const { code } = (result._meta?.[ERROR_META_KEY] ?? {}) as { code?: string };
        return { ...outcome, isWhole: false, errorCode: code, notices: [...outcome.notices, textOf(result)] };
      }
      const page = result.structuredContent as Record<string, unknown>;
      outcome.rows.push(...records(page[this.spec.table] as Table));
      const { isWhole, notices } = this.#trustOf(page.complete !== false, page.warnings as string[]);
      outcome.notices.push(...notices);
      outcome.isWhole &&= isWhole;
      cursor = page.next_cursor as string | undefined;
      expect(++outcome.pages, 'the cursor never ends').toBeLessThan(MAX_PAGES);
    } while (cursor);
    return outcome;
  }
}

/** Fails unless the outcome is an error, or a result that says it is incomplete and why. */
export function expectNotWhole({ isWhole, notices }: Outcome, cause: string): void {
  expect(isWhole, `${cause} passed for a whole answer`).toBe(false);
  expect(notices, `${cause} was not explained`).not.toEqual([]);
}
