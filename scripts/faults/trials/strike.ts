import { seededRandom } from '@marketglass/core/random';
import { type Exchange, FAULT_DRAW, FAULTS, type Fault, type FaultName } from '../faults.ts';
import type { Charge } from '../judge/judge.ts';
import { pick, type Random } from '../mutations.ts';
import type { Saboteur } from '../session.ts';
import { inMemory, overSocket, type Reply } from '../wire.ts';
import { HEALTHY } from './trial.ts';

/** The share of faults that go over a real socket. Moving a huge body takes as long as ten calls, so fewer of those do. */
const SOCKET_SHARE = { broken: 0.5, huge: 0.02, other: 0.05 };

/** Only a later page can be replaced by the one before it. */
function drawTarget(exchanges: Exchange[], random: Random): [FaultName, Exchange | undefined] {
  const name = pick(FAULT_DRAW, random) ?? 'reset';
  if (name !== 'repeated page') return [name, pick(exchanges, random)];
  const laterPages = exchanges.filter(({ previousPage }) => previousPage !== undefined);
  return laterPages.length > 0 ? [name, pick(laterPages, random)] : drawTarget(exchanges, random);
}

const routeOf = (request: string) => request.replace(/[? ].*/s, '');

/**
 * One fault in one of a call's requests: at its first try only, or at every try. A warm server asks only for what it
 * lacks, so there the fault takes the first request on the same route.
 */
export function drawStrike(exchanges: Exchange[], seed: string, isWarm = false) {
  const random = seededRandom(seed);
  const [name, drawn] = drawTarget(exchanges, random);
  let target = isWarm ? undefined : drawn?.request;
  const fault: Fault = FAULTS[name];
  const lasts = random() < 0.5;
  const socketDraw = random();
  let hit: { exchange: Exchange; reply: Reply & { place?: string }; isOverSocket: boolean } | undefined;

  let timesAsked = 0;

  const saboteur: Saboteur = (exchange) => {
    if (routeOf(exchange.request) === routeOf(drawn?.request ?? '')) target ??= exchange.request;
    if (exchange.request !== target) return undefined;
    timesAsked++;
    if (hit && !lasts) return undefined;
    const reply = fault.spoil(exchange, seededRandom(`${seed} place`));
    if (!reply) return undefined;
    const isOverSocket = socketDraw < SOCKET_SHARE[reply.ending ? 'broken' : name === 'huge body' ? 'huge' : 'other'];
    hit = { exchange, reply, isOverSocket };
    return { reply, wire: isOverSocket ? overSocket : inMemory };
  };

  function charge(): Charge {
    if (!hit) return HEALTHY;
    const { codes, passes, withholds } = fault;
    const mustBeRight = codes.length === 0 || (passes === true && !lasts);
    const swapped = name === 'repeated page' ? { sent: String(hit.reply.body), due: hit.exchange.body } : undefined;
    // Where the healthy reply is itself a refusal, its status still stands when its body cannot be read.
    const ofStatus = hit.reply.status === 400 ? (['invalid_input'] as const) : [];
    return { codes: [...codes, ...ofStatus], mustBeRight, withheld: withholds ? hit.reply.place : undefined, swapped };
  }

  /** Undefined if the fault never struck, as when the reply was already kept. */
  function report() {
    if (!hit) return undefined;
    const { request } = hit.exchange;
    const detail = `${lasts ? 'at every try' : 'once'} of ${request.slice(0, 160).trim()} ${hit.reply.place ?? ''}`;
    return { fault: name, detail, isOverSocket: hit.isOverSocket };
  }
  /** Counts later requests for the target, and spoils none. */
  const watcher: Saboteur = ({ request }) => {
    if (request === target) timesAsked++;
    return undefined;
  };
  return { saboteur, watcher, charge, report, timesAsked: () => timesAsked };
}
