import type { Value, Values } from '../strategy/parameter.ts';
import { type Change, readPath, type Target, withChange } from './paths.ts';
import type { Rules } from './rules.ts';

/** Applies parameter values to rules. A sweep applies each value many times, so each is parsed only once. */
export class Variants {
  readonly base: Rules;
  readonly #parameters = new Map<string, { target: Target; changes: Map<Value, Change> }>();

  constructor(base: Rules) {
    this.base = base;
  }

  changeOf(id: string, value: Value): Change {
    if (!this.#parameters.has(id)) this.#parameters.set(id, { target: readPath(id, this.base), changes: new Map() });
    const { target, changes } = this.#parameters.get(id)!;
    if (!changes.has(value)) changes.set(value, target.change(value));
    return changes.get(value)!;
  }

  rulesFor(values: Values): Rules {
    let rules = this.base;
    for (const id in values) rules = withChange(rules, this.changeOf(id, values[id]!));
    return rules;
  }
}
