import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { findZone, offsetName } from '@marketglass/core/time-zones';
import { parsedText } from '@marketglass/toolkit/fields';
import { z } from 'zod';

export const inputsField = z.record(z.string(), z.unknown());

/** A zone as Pine spells it: an IANA name, or an offset such as `UTC+5:30`. */
function readTimezone(text: string): string {
  const name = text.trim();
  const zone = name.length <= 60 ? findZone(name.replace(/^etc\/(?=utc$)/i, '')) : undefined;
  if (!zone) throw invalidInput(`${quote(text, 60)} is not a time zone. Write it like America/New_York or UTC+8.`);
  if (zone.region !== undefined) return name.includes('/') ? name.replaceAll(' ', '_') : zone.region;
  return offsetName(zone.offset ?? 0);
}

export const timezoneField = parsedText(readTimezone);
