import { SECOND } from '@marketglass/core/time';

/** Timers that are set and cleared by name. */
export class Timers {
  readonly #timers = new Map<string, NodeJS.Timeout>();

  /** Replaces any timer of that name. */
  set(name: string, seconds: number, onDue: () => void): void {
    this.clear(name);
    this.#timers.set(name, setTimeout(onDue, seconds * SECOND));
  }

  restart(name: string): void {
    this.#timers.get(name)?.refresh();
  }

  clear(name: string): void {
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
  }

  clearAll(): void {
    for (const name of this.#timers.keys()) this.clear(name);
  }
}
