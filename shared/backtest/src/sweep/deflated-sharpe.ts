// What the best of many tries reaches by luck, after Bailey and López de Prado, "The Deflated Sharpe Ratio" (2014).

const EULER_MASCHERONI = 0.5772156649015329;

/** The standard normal distribution function, by its Taylor series. Beyond 8 it is 0 or 1 to double precision. */
export function normalCdf(x: number): number {
  if (Math.abs(x) > 8) return x > 0 ? 1 : 0;
  let sum = 0;
  for (let term = x, odd = 3; sum + term !== sum; odd += 2) {
    sum += term;
    term *= (x * x) / odd;
  }
  return Math.min(1, Math.max(0, 0.5 + (sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI)));
}

function normalQuantile(probability: number): number {
  let low = -8;
  let high = 8;
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (normalCdf(middle) < probability) low = middle;
    else high = middle;
  }
  return low;
}

/** The best score to expect from `trials` strategies with no skill, whose scores have this variance among them. */
export function expectedBest(trials: number, variance: number): number {
  if (trials < 2) return 0;
  const quantile = (scale: number) => normalQuantile(1 - 1 / (trials * scale));
  return Math.sqrt(variance) * ((1 - EULER_MASCHERONI) * quantile(1) + EULER_MASCHERONI * quantile(Math.E));
}

const STEP = 0.02;

/**
 * The probability that all of `trials` standard normal scores, every two with this correlation, are below `score`.
 * Given the part that they share they are independent, so it is summed over the values of that part.
 */
export function chanceBestIsBelow(score: number, trials: number, correlation: number): number {
  let chance = 0;
  let weights = 0;
  for (let shared = -8; shared <= 8; shared += STEP) {
    const weight = Math.exp((-shared * shared) / 2);
    chance += weight * normalCdf((score - Math.sqrt(correlation) * shared) / Math.sqrt(1 - correlation)) ** trials;
    weights += weight;
  }
  return chance / weights;
}
