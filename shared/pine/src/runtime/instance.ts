import { CodedError } from '@marketglass/core/errors';
import { mapSteadily } from '@marketglass/core/shapes';
import type { Calculator, Environment, Program, State } from '../generate/program.ts';
import { type Container, visitReachable } from './reachable.ts';

/** An error that already names its line, so that an enclosing request adds no second one. */
class LocatedError extends CodedError {}

function located(error: unknown, place: string): unknown {
  // Requests inside one another, each with deep calls, can add up to more than the stack holds.
  if (error instanceof RangeError && error.message.includes('call stack')) {
    return new LocatedError('limit_exceeded', `${place}: Calls and requests are nested too deeply.`);
  }
  const isPlain = error instanceof CodedError && !(error instanceof LocatedError);
  return isPlain ? new LocatedError(error.code, `${place}: ${error.message}`) : error;
}

const STEPS_PER_SAVED_CONTAINER = 100;

/** Returns a function that puts back what a container holds now. */
function save(container: Container): () => void {
  if (Array.isArray(container)) {
    const items = [...container];
    return () => {
      if (container.length !== items.length) container.length = items.length;
      for (const [index, item] of items.entries()) container[index] = item;
    };
  }
  if (container instanceof Map) {
    const entries = [...container];
    return () => {
      container.clear();
      for (const [key, value] of entries) container.set(key, value);
    };
  }
  const fields = Object.entries(container).filter(([key]) => !key.startsWith('$varip'));
  return () => {
    for (const [key, value] of fields) container[key] = value;
  };
}

/** One program running on one chart. */
export class Instance {
  readonly state: State;
  private readonly environment: Environment;
  private readonly calculator: Calculator;

  constructor(program: Program, environment: Environment) {
    const { sizes } = program;
    this.environment = environment;
    this.state = {
      numbers: new Float64Array(sizes.numbers),
      objects: new Array<unknown>(sizes.objects).fill(null),
      lasting: new Array<unknown>(sizes.lasting).fill(null),
      counters: new Int32Array(sizes.counters),
      filledBars: new Int32Array(sizes.filledBars),
      plotOffsets: new Float64Array(sizes.plotOffsets),
      plots: new Float64Array(sizes.plots).fill(Number.NaN),
    };
    environment.budget.roots.push(this.state.objects, this.state.lasting);
    const links = mapSteadily(program.links, ({ line, create }) => {
      try {
        return create(environment);
      } catch (error) {
        throw located(error, `Line ${line}`);
      }
    });
    this.calculator = program.start(links, this.state, environment);
  }

  calculate(bar: number): unknown {
    try {
      return this.calculator.oneBar(bar);
    } catch (error) {
      throw this.locate(error);
    }
  }

  calculateAll(from: number, to: number): void {
    try {
      this.calculator.allBars(from, to);
    } catch (error) {
      throw this.locate(error);
    }
  }

  private locate(error: unknown): unknown {
    const { bar, chart } = this.environment.context;
    const time = chart.bars.time[bar];
    const when = time ? `, on bar ${bar} (${new Date(time).toISOString().replace('.000', '')})` : '';
    return located(error, `Line ${this.state.counters[0] || 1}${when}`);
  }

  /** Returns a function that undoes the next calculation, except for what is declared `varip`. */
  checkpoint(): () => void {
    const { numbers, counters, filledBars, objects, lasting } = this.state;
    const savedNumbers = numbers.slice();
    const savedCounters = counters.slice();
    const restorers: (() => void)[] = [];
    // A varip collection keeps its elements, but a varip object keeps only its varip fields.
    const lastingObjects = lasting.filter((value) => !Array.isArray(value) && !(value instanceof Map));
    visitReachable([objects, lastingObjects], (container, contents) => {
      this.environment.budget.spend(STEPS_PER_SAVED_CONTAINER + 10 * contents.length);
      restorers.push(save(container));
    });
    return () => {
      numbers.set(savedNumbers);
      counters.set(savedCounters);
      const { bar } = this.environment.context;
      for (const [index, filled] of filledBars.entries()) filledBars[index] = Math.min(filled, bar);
      for (const restore of restorers) restore();
    };
  }
}
