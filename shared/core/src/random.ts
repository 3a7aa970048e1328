/** A number in [0, 1) that depends only on its two arguments, so simulated data needs no state. */
export function noise(seed: number, index: number): number {
  let bits = Math.imul(seed ^ 0x9e3779b9, 0x85ebca6b) + Math.imul(index, 0xc2b2ae35) + Math.floor(index / 2 ** 32);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function seedOf(text: string): number {
  return [...text].reduce((seed, letter) => Math.imul(seed, 31) + letter.charCodeAt(0), 7) | 0;
}

/** A repeatable stream of numbers in [0, 1). */
export function seededRandom(name: string): () => number {
  const seed = seedOf(name);
  let index = 0;
  return () => noise(seed, index++);
}
