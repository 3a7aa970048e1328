import { closeOn, isWeekday, readContractName, sessionOn } from '@marketglass/venue-blinkx';

/** When a key's market closes on the day of `time`. Futures and options trade for longer than shares. */
export function closeOfKey(key: string, time: number): number {
  const isDerivative = /_[NB]FO$/.test(key) || readContractName(key) !== undefined;
  return closeOn(time, isDerivative ? 'derivative' : 'share');
}

export const isOpenAt = (key: string, time: number) =>
  isWeekday(time) && time >= sessionOn(time).open && time < closeOfKey(key, time);

/** Whether the key's market is open at `now`, and has been ever since `time`. */
export const isSameSession = (key: string, time: number, now: number) =>
  isOpenAt(key, now) && time >= sessionOn(now).open;
