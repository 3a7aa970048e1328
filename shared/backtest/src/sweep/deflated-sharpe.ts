// Bailey and López de Prado, "The Deflated Sharpe Ratio" (2014). Every Sharpe ratio here is per bar.

const EULER_MASCHERONI = 0.5772156649015329;

/** The standard normal distribution function, by its Taylor series. Beyond 8 it is 0 or 1 to double precision. */
function normalCdf(x: number): number {
  if (Math.abs(x) > 8) return x > 0 ? 1 : 0;
  let sum = 0;
  for (let term = x, odd = 3; sum + term !== sum; odd += 2) {
    sum += term;
    term *= (x * x) / odd;
  }
  return Math.min(1, Math.max(0, 0.5 + (sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI)));
}

function normalQuantile(probability: number): number {
  let [low, high] = [-8, 8];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (normalCdf(middle) < probability) low = middle;
    else high = middle;
  }
  return low;
}

/** The best Sharpe ratio to expect from `trials` strategies with no skill, whose ratios have this variance. */
export function luckySharpe(trials: number, variance: number): number {
  if (trials < 2) return 0;
  const quantile = (scale: number) => normalQuantile(1 - 1 / (trials * scale));
  return Math.sqrt(variance) * ((1 - EULER_MASCHERONI) * quantile(1) + EULER_MASCHERONI * quantile(Math.E));
}

export interface Track {
  sharpe: number;
  bars: number;
  skewness: number;
  /** 3 for a normal distribution. */
  kurtosis: number;
}

/** The probability that the true Sharpe ratio is above `threshold`. */
export function probabilityAbove(threshold: number, { sharpe, bars, skewness, kurtosis }: Track): number {
  const variance = (1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2) / (bars - 1);
  return variance > 0 ? normalCdf((sharpe - threshold) / Math.sqrt(variance)) : Number.NaN;
}

export function momentsOf(values: Float64Array) {
  const count = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  let [second, third, fourth] = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    const distance = values[index]! - mean;
    const square = distance * distance;
    second += square;
    third += square * distance;
    fourth += square * square;
  }
  return {
    sampleVariance: second / (count - 1),
    skewness: third / count / (second / count) ** 1.5,
    kurtosis: fourth / count / (second / count) ** 2,
  };
}
