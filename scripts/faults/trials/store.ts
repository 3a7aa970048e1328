import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seededRandom } from '@marketglass/core/random';
import type { Charge } from '../judge/judge.ts';
import { pick, type Random } from '../mutations.ts';
import { openSession } from '../session.ts';
import { argumentsFor, type Subject } from '../subjects.ts';
import { callAndJudge, HEALTHY, type Trial, withAftermath } from './trial.ts';
import { newServerTrial } from './venue.ts';

/** Gives what a file holds afterwards, or undefined if it is gone. `other` is another file of the store. */
type Damage = (bytes: Buffer, other: Buffer, random: Random) => Buffer | undefined;

const DAMAGES: Record<string, Damage> = {
  'stored file lost': () => undefined,
  'stored file cut': (bytes, _, random) => bytes.subarray(0, Math.floor(random() * bytes.length)),
  'stored file zeroed': (bytes) => Buffer.alloc(bytes.length),
  'stored file swapped': (_, other) => other,
  // The file is still well-formed, so only a checksum can tell.
  'stored digits changed': (bytes, _, random) => {
    const from = Math.floor(random() * bytes.length);
    const text = bytes.toString('latin1');
    const changed = text.slice(from).replace(/(?<=\.)\d/g, (digit) => String((Number(digit) + 1) % 10));
    return Buffer.from(text.slice(0, from) + changed, 'latin1');
  },
};

async function inNewFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'store-'));
  return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}

/** Damages one entry's content or index, and says how. */
function damageOne(folder: string, random: Random) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /content-v|index-v/.test(entry.parentPath))
    .map((entry) => ({ path: join(entry.parentPath, entry.name) }))
    .map(({ path }) => ({ path, bytes: readFileSync(path) }))
    // Names hold a random part, and a seed must give the same trial again.
    .sort((a, b) => a.bytes.length - b.bytes.length);
  const [file, other] = [pick(files, random), pick(files, random)];
  const [fault = '', damage] = pick(Object.entries(DAMAGES), random) ?? [];
  if (!file || !other || !damage) return undefined;
  const damaged = damage(file.bytes, other.bytes, random);
  if (damaged?.equals(file.bytes)) return undefined;
  if (damaged) writeFileSync(file.path, damaged);
  else rmSync(file.path);
  return { fault, detail: file.path.slice(folder.length, -60) };
}

/** A backtest's run cannot be fetched again, so it may be reported as lost. */
const LOST_RUN: Charge = { codes: ['not_found'], mustBeRight: false };

/** A healthy call fills the store, a file is damaged, and two servers in turn start on that folder and are asked again. */
export function damageTrial(subject: Subject, seed: string): Promise<Trial | undefined> {
  return inNewFolder(async (dataDir) => {
    const first = await openSession(subject.stage, { dataDir });
    const call = { tool: subject.name, args: await argumentsFor(subject, first), truth: subject.truth };
    const before = await callAndJudge(first, call).finally(first.close);
    if (before.outcome === 'wrong') return { ...before, fault: 'none', detail: 'with a store' };
    const struck = damageOne(dataDir, seededRandom(seed));
    if (!struck) return undefined;
    async function restartAndAsk() {
      const session = await openSession(subject.stage, { dataDir });
      const charge = () => (subject.needs ? LOST_RUN : HEALTHY);
      return callAndJudge(session, { ...call, charge }).finally(session.close);
    }
    return { ...struck, ...withAftermath(await restartAndAsk(), await restartAndAsk()) };
  });
}

/** A venue's fault, and then a restart: nothing bad may have been stored. */
export function restartTrial(subject: Subject, seed: string): Promise<Trial | undefined> {
  return inNewFolder((dataDir) => newServerTrial(subject, seed, { dataDir }));
}
