/** A replay's step takes less than this when the sandbox has a core of its own. */
const AWAKE_MS = 0.1;
/** On a busy machine, staying awake only takes time from the sandbox, so it is tried seldom. */
const MISSES_BEFORE_REST = 3;
const REPLIES_PER_REST = 200;

/** Keeps the event loop turning for a moment after a reply, since waking an idle core takes longer than a step. */
export class KeepAwake {
  #until = 0;
  #isTurning = false;
  #misses = 0;
  #repliesToSkip = 0;

  afterReply(): void {
    if (this.#repliesToSkip > 0) return void this.#repliesToSkip--;
    const now = performance.now();
    this.#misses = now < this.#until ? 0 : this.#misses + 1;
    if (this.#misses > MISSES_BEFORE_REST) {
      this.#misses = 0;
      this.#repliesToSkip = REPLIES_PER_REST;
      return;
    }
    this.#until = now + AWAKE_MS;
    if (!this.#isTurning) this.#turn();
  }

  readonly #turn = (): void => {
    this.#isTurning = performance.now() < this.#until;
    if (this.#isTurning) setImmediate(this.#turn);
  };
}
