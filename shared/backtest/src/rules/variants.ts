import type { Value, Values } from '../strategy/parameter.ts';
import { type Change, readPath, withChange } from './paths.ts';
import type { Rules } from './rules.ts';

/** Applies parameter values to rules. A sweep applies each value many times, so each is parsed only once. */
export class Variants {
  readonly base: Rules;
  readonly #changes = new Map<string, Map<Value, Change>>();

  constructor(base: Rules) {
    this.base = base;
  }

  changeOf(id: string, value: Value): Change {
    const known = this.#changes.get(id) ?? new Map<Value, Change>();
    const kept = known.get(value);
    if (kept) return kept;
    const change = readPath(id, this.base).change(value);
    this.#changes.set(id, known.set(value, change));
    return change;
  }

  rulesFor(values: Values): Rules {
    let rules = this.base;
    for (const id in values) rules = withChange(rules, this.changeOf(id, values[id]!));
    return rules;
  }
}
