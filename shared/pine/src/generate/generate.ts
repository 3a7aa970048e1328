import { LRUCache } from 'lru-cache';
import type { Node, NodeOf } from '../check/tree.ts';
import { SUPPORT } from '../runtime/support.ts';
import { findCrossings } from './crossings.ts';
import { declareLocals, Emitter, RESULT } from './emitter.ts';
import { fetchBuiltin } from './expressions.ts';
import { writeIdleLoop } from './idle-bars.ts';
import { planLayout } from './layout.ts';
import type { Program, Tape } from './program.ts';
import { writeStatement } from './statements.ts';

const STATE_AND_BARS = `const {numbers,objects,lasting,counters,filledBars,plots,plotOffsets}=state;
const {open,high,low,close,volume,time}=context.chart.bars;`;

const PRELUDE = `'use strict';
const {${Object.keys(SUPPORT)}}=support;
var bar=0;
const moveTo=(index)=>{bar=index;context.bar=index;};
const catchUpBroker=()=>context.broker?.catchUp(bar);`;

/** V8 takes too long to optimize one function of more nodes than this. */
const MAX_NODES_IN_LOOP = 400;

/** What is asked of a program that a sweep will run many times. It never calculates a bar twice. */
export interface ForSweep {
  /** The series that its runs may share. */
  shared: readonly Node[];
}

/**
 * The code of the latest sweeps, by its source. It holds no values. V8 spends about a tenth of a sweep on optimizing
 * its code, and a script is usually swept more than once, over other ranges or other candles.
 */
const sweepCode = new LRUCache<string, ReturnType<typeof compile>>({
  max: 4,
  maxSize: 200_000,
  sizeCalculation: (_code, source) => source.length,
  memoMethod: (source) => compile(source),
});

const compile = (source: string) => new Function('support', 'links', 'state', 'context', 'budget', source);

const isRecording = (tape: Tape) => tape.isRecording;

/** Turns checked statements into JavaScript functions that calculate bars. */
export function generate(statements: readonly Node[], version: 5 | 6, forSweep?: ForSweep): Program {
  const emitter = new Emitter(planLayout(statements), version, writeStatement);
  if (forSweep) {
    emitter.shared = new Set(forSweep.shared);
    emitter.crossings = findCrossings(statements);
  }
  const builtins = [...emitter.layout.builtins.values()].map((variable) => {
    const node = variable.initial as NodeOf<'builtinVariable'>;
    return `${emitter.place(variable)}=${fetchBuiltin(emitter, node)};${emitter.record(variable, node.at.line, true)}`;
  });
  const parts = emitter.layout.parts.map((part, index) => {
    const code = [...(index === 0 ? builtins : []), ...part.map((statement) => writeStatement(emitter, statement))];
    const name = emitter.name('f');
    const body = `{${declareLocals(emitter.locals)}${code.join('\n')}}`;
    emitter.functions.push(`const ${name}=()=>${body};`);
    emitter.locals = [];
    return { call: `${name}();`, body };
  });
  const idleLoop = forSweep && emitter.layout.size <= MAX_NODES_IN_LOOP && writeIdleLoop(emitter, statements);
  const isPlayingBack = idleLoop && emitter.link(0, ({ tapes = new Map() }) => ![...tapes.values()].some(isRecording));
  const { links, sizes, requests } = emitter;
  // Each run makes these closures anew, and V8 then reads and checks their outer variables at every use. So a function
  // with a sweep's loop in it takes local copies of them.
  const names = [STATE_AND_BARS, ...links.map((_, index) => `const k${index}=links[${index}];`)].join('\n');
  const calls = parts.map(({ call }) => call).join('');
  const charge = `if(${emitter.charge(emitter.steps)}<0)budget.stop();`;
  const skip = idleLoop
    ? `if(${isPlayingBack}&&bar>from){const next=nextBusyBar(bar,to-1);budget.skipBars(next-bar);bar=next;}`
    : '';
  const loop = (code: string) =>
    `for(let bar=from;bar<to;bar++){${skip}moveTo(bar);budget.startBar();${code}${charge}}`;
  const isInLoop = forSweep && !idleLoop && emitter.layout.size <= MAX_NODES_IN_LOOP;
  const allBars = isInLoop ? names + loop(parts.map(({ body }) => body).join('\n')) : loop(calls);
  const source = [
    PRELUDE,
    names,
    ...emitter.functions,
    idleLoop ? `const nextBusyBar=(from,last)=>{${names}${idleLoop}};` : '',
    `return {oneBar(index){moveTo(index);${calls}${charge}return ${RESULT};},allBars(from,to){${allBars}}};`,
  ].join('\n');
  const create = forSweep ? sweepCode.memo(source) : compile(source);
  const start: Program['start'] = (values, state, { context, budget }) =>
    create(SUPPORT, values, state, context, budget);
  return { links, sizes, size: emitter.layout.size, leastSteps: emitter.cost(emitter.steps), requests, start };
}
