import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { breaksBetween } from './breaks.ts';
import { releasedSurfaces } from './released.ts';
import type { Surface } from './surface.ts';

/** The comment by which a changelog entry says which break it covers. */
const breakMarker = (server: string, change: string) => `<!-- ${server}: ${change} -->`;

/** The markers of the breaks from any release to `current` that no changelog entry with an upgrade step holds. */
export function unannouncedBreaks(root: string, server: string, current: Surface): string[] {
  const entries = readFileSync(join(root, 'CHANGELOG.md'), 'utf8').split(/^(?=- |#)/m);
  const upgradeEntries = entries.filter((entry) => /\*\*Upgrade:\*\*\s+[^\s<]/.test(entry));
  const changes = releasedSurfaces(root, server).flatMap((released) => breaksBetween(released, current));
  const markers = [...new Set(changes)].map((change) => breakMarker(server, change));
  return markers.filter((marker) => !upgradeEntries.some((entry) => entry.includes(marker)));
}
