import type { ServerDefinition } from '@marketglass/toolkit/server';
import { audit } from './books/audit.ts';
import { type Series, schedule, seriesOf } from './schedule.ts';
import { type Subject, subjectsOf } from './subjects.ts';
import type { Trial } from './trials/trial.ts';

export type Loaders = Record<string, () => Promise<{ default: ServerDefinition }>>;

export interface Selection {
  server?: string | undefined;
  /** Patterns for a call's label and for the kind of trial. */
  tool: string;
  kind: string;
  seed: string;
}

export interface Tried extends Pick<Trial, 'fault' | 'outcome' | 'isOverSocket'> {
  server: string;
  tool: string;
  kind: string;
}

/** A draw whose fault did not strike is not counted. This many draws for each call end a run in which none does. */
const MAX_DRAWS_A_CALL = 20;

export class FaultRun {
  readonly subjects: Subject[] = [];
  readonly trials: Tried[] = [];
  /** How many values of the healthy answers the books confirmed, and the calls of which they confirmed none. */
  confirmed = 0;
  readonly unconfirmed: string[] = [];
  /** Trials that were begun, whether or not their fault struck. */
  draws = 0;
  readonly #selection: Selection;
  readonly #onWrong: (finding: string) => void;

  constructor(selection: Selection, onWrong: (finding: string) => void) {
    this.#selection = selection;
    this.#onWrong = (finding) => onWrong(finding.replaceAll('\n', ' '));
  }

  /** Makes each call on a healthy venue, and checks its answer against the books. */
  async findTruth(loaders: Loaders): Promise<void> {
    const { server, tool } = this.#selection;
    for (const [name, load] of Object.entries(loaders)) {
      if (name === (server ?? name))
        this.subjects.push(...(await subjectsOf((await load()).default, new RegExp(tool))));
    }
    for (const subject of this.subjects) {
      const { problems, figures } = await audit(subject);
      for (const problem of problems) this.#onWrong(`${subject.label} | the books | ${problem}`);
      this.confirmed += figures;
      if (figures === 0 && subject.exchanges.length > 0) this.unconfirmed.push(subject.label);
    }
  }

  async strike(calls: number, shouldStop = () => false): Promise<void> {
    const numbers = new Map<Series, number>();
    for (const series of schedule(this.#series(), this.#selection.seed)) {
      if (shouldStop()) return;
      if (this.trials.length >= calls || this.draws >= MAX_DRAWS_A_CALL * calls) break;
      this.draws++;
      const number = (numbers.get(series) ?? 0) + 1;
      numbers.set(series, number);
      await this.#attempt(series, number);
    }
    if (this.trials.length < calls) throw new Error(`Only ${this.trials.length} of ${calls} faults struck.`);
  }

  async repeat(trialNumber: number): Promise<void> {
    for (const series of this.#series()) await this.#attempt(series, trialNumber);
  }

  #series(): Series[] {
    return seriesOf(this.subjects).filter(({ kind }) => new RegExp(this.#selection.kind).test(kind.name));
  }

  async #attempt({ subject, kind }: Series, number: number): Promise<void> {
    const label = `${subject.label} ${kind.name}`;
    const trial = await kind.run(subject, `${number} ${this.#selection.seed} ${label}`);
    if (!trial) return;
    const { fault, detail, outcome, problem, isOverSocket = false } = trial;
    const call = { server: subject.stage.server.name, tool: subject.name, kind: kind.name };
    this.trials.push({ ...call, fault, outcome, isOverSocket });
    if (outcome === 'wrong') this.#onWrong(`${label}, trial ${number} | ${fault} ${detail} | ${problem}`);
  }
}
