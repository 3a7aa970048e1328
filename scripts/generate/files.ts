import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogueOf } from '@marketglass/toolkit/catalogue';
import { describeServer } from '@marketglass/toolkit/manifest';
import { loadDefinition, ROOT } from '../support/servers.ts';
import { breaksBetween } from './breaks.ts';
import { surfaceOf, writeSurface } from './surface.ts';
import { toolReference } from './tool-reference.ts';

/** The committed files that follow from a server's definition, and how it breaks the committed surface. */
export async function generatedFor(server: string) {
  const definition = await loadDefinition(server);
  const manifest = describeServer(definition);
  const surface = surfaceOf(definition);
  const surfacePath = join(ROOT, `servers/${server}/surface.json`);
  const released = existsSync(surfacePath) ? JSON.parse(readFileSync(surfacePath, 'utf8')) : {};
  return {
    breaks: breaksBetween(released, surface),
    files: {
      [surfacePath]: writeSurface(surface),
      [join(ROOT, `servers/${server}/catalogue.json`)]:
        `${JSON.stringify(catalogueOf(server, manifest.tools), null, 2)}\n`,
      [join(ROOT, `docs/tools/${server}.md`)]: toolReference(manifest),
    },
  };
}
