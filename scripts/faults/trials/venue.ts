import { MINUTE, SECOND } from '@marketglass/core/time';
import { KEEP } from '@marketglass/store/cache';
import { earlier, passTime } from '../clock.ts';
import { LONG_BAN_SECONDS } from '../faults.ts';
import { openSession, type Session } from '../session.ts';
import { argumentsFor, type Subject } from '../subjects.ts';
import { drawStrike } from './strike.ts';
import { callAndJudge, HEALTHY, type Hearing, type Trial, withAftermath } from './trial.ts';

/** Prices have moved since then, a bar has closed and funding was paid. */
const WARMED_MS_AGO = 8 * MINUTE;
/** Just past the time for which prices and account state are kept, and a short pause that the venue asked for. */
const NEXT_CALL_AFTER_MS = KEEP.live + 1;

type Strike = ReturnType<typeof drawStrike>;

/** One call with a fault in one of its requests, then a healthy call that the first must not have spoilt. */
async function faultThenHealthy(session: Session, call: Hearing, strike: Strike, nextSession = async () => session) {
  const verdict = await callAndJudge(session, { ...call, saboteur: strike.saboteur, charge: strike.charge });
  const struck = strike.report();
  if (!struck) return verdict.outcome === 'wrong' ? { ...verdict, fault: 'none', detail: '' } : undefined;
  passTime(struck.fault === '429 with a long ban' ? LONG_BAN_SECONDS * SECOND : NEXT_CALL_AFTER_MS);
  const askedBefore = strike.timesAsked();
  // A quiet page was a valid reply, so it may be kept as long as any other.
  function charge() {
    const { swapped } = strike.charge();
    return strike.timesAsked() > askedBefore ? HEALTHY : { ...HEALTHY, swapped };
  }
  const afterwards = await callAndJudge(await nextSession(), { ...call, saboteur: strike.watcher, charge });
  return { ...struck, ...withAftermath(verdict, afterwards) };
}

interface Circumstances {
  /** Whether the server answered the same call some minutes before. */
  isWarm?: boolean;
  isSimulated?: boolean;
  /** With a disk store, the healthy call goes to a new server on the same folder. */
  dataDir?: string;
}

export async function newServerTrial(subject: Subject, seed: string, setup: Circumstances): Promise<Trial | undefined> {
  let session = await openSession(subject.stage, setup);
  // What was rightly kept from the earlier call has that call's time.
  const truth = setup.isWarm ? { ...subject.truth, ignored: 'as_of' } : subject.truth;
  const call = { tool: subject.name, args: await argumentsFor(subject, session), truth };
  if (setup.isWarm) await earlier(WARMED_MS_AGO, () => session.call(call.tool, call.args));
  async function restart() {
    await session.close();
    session = await openSession(subject.stage, setup);
    return session;
  }
  const strike = drawStrike(subject.exchanges, seed, setup.isWarm);
  const trial = await faultThenHealthy(session, call, strike, setup.dataDir ? restart : undefined);
  await session.close();
  return trial;
}

const running = new Map<Subject, Session>();
/** Those whose servers keep a reply for good, as they do closed candles, so that no later fault could strike it. */
const keepForGood = new Set<Subject>();

/** One server takes fault after fault, an hour apart, when all that it keeps for a time has expired. */
export async function runningServerTrial(subject: Subject, seed: string): Promise<Trial | undefined> {
  if (keepForGood.has(subject)) return newServerTrial(subject, seed, {});
  const session = running.get(subject) ?? (await openSession(subject.stage));
  running.set(subject, session);
  passTime(KEEP.markets + 1);
  const call = { tool: subject.name, args: await argumentsFor(subject, session), truth: subject.truth };
  const strike = drawStrike(subject.exchanges, seed);
  const trial = await faultThenHealthy(session, call, strike);
  if (strike.timesAsked() === 0) keepForGood.add(subject);
  // After a wrong answer a new server takes over, so that one bug is not counted again and again.
  if (strike.timesAsked() === 0 || trial?.outcome === 'wrong') {
    running.delete(subject);
    await session.close();
  }
  return trial;
}
