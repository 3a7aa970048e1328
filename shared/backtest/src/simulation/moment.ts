/** Orders what happens in a run: a bar's open, then the rest of it up to its close, then the next bar's open. */
export type Moment = number;

export const openOf = (bar: number): Moment => 2 * bar;
export const closeOf = (bar: number): Moment => 2 * bar + 1;
export const barOf = (moment: Moment) => moment >> 1;
