import { join } from 'node:path';
import { loadDefinition, ROOT } from '@marketglass/testing/servers';
import { catalogueOf } from '@marketglass/toolkit/catalogue';
import { describeServer } from '@marketglass/toolkit/manifest';
import { unannouncedBreaks } from './changelog.ts';
import { surfacePath } from './released.ts';
import { surfaceOf, writeSurface } from './surface.ts';
import { toolReference } from './tool-reference.ts';

/** The committed files that follow from a server's definition, and the breaks that the changelog lacks. */
export async function generatedFor(server: string) {
  const definition = await loadDefinition(server);
  const manifest = describeServer(definition);
  const surface = surfaceOf(definition);
  return {
    breaks: unannouncedBreaks(ROOT, server, surface),
    files: {
      [join(ROOT, surfacePath(server))]: writeSurface(surface),
      [join(ROOT, `servers/${server}/catalogue.json`)]:
        `${JSON.stringify(catalogueOf(server, manifest.tools), null, 2)}\n`,
      [join(ROOT, `docs/tools/${server}.md`)]: toolReference(manifest),
    },
  };
}
