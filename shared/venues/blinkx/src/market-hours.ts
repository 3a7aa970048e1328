import { DAY, MINUTE } from '@marketglass/core/time';
import type { TradingCalendar } from '@marketglass/markets/model/candles';

export const IST = { zoneMinutes: 330 };

const ZONE = IST.zoneMinutes * MINUTE;
const OPENS_AFTER = (9 * 60 + 15) * MINUTE;
const CLOSES_AFTER = (15 * 60 + 30) * MINUTE;
/** A weekend and the holidays around it close the market for at most this long. */
const MAX_HOLIDAY_SPAN = 5 * DAY;

export const istMidnight = (time: number) => Math.floor((time + ZONE) / DAY) * DAY - ZONE;

/** Writes a time as BlinkX does: in IST, with no zone. */
export const formatIst = (time: number) => new Date(time + ZONE).toISOString().slice(0, 19).replace('T', ' ');

export function sessionOn(time: number) {
  const midnight = istMidnight(time);
  return { open: midnight + OPENS_AFTER, close: midnight + CLOSES_AFTER };
}

export const isWeekday = (time: number) => new Date(time + ZONE).getUTCDay() % 6 !== 0;

function tradesIn(start: number, end: number): boolean {
  for (let day = istMidnight(start); day < end; day += DAY) {
    const { open, close } = sessionOn(day);
    if (isWeekday(day) && start < close && end > open) return true;
  }
  return false;
}

export const isInSession = (time: number) => tradesIn(time, time + 1);

/** NSE and BSE, shares and derivatives alike: weekdays from 09:15 to 15:30 IST. */
export const calendar: TradingCalendar = {
  timezone: 'Asia/Kolkata',
  offsetMs: ({ ms }) => (ms >= DAY ? 0 : OPENS_AFTER) - ZONE,
  tradesIn,
  looksLikeHoliday: ({ start, end }) =>
    end - start <= MAX_HOLIDAY_SPAN && start <= sessionOn(start).open && end >= sessionOn(end - 1).close,
};
