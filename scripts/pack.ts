// Packs each built server into the given folder (default release/): an npm tarball and, where it can, a .mcpb bundle.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loadDefinition, ROOT, SERVERS } from '@marketglass/testing/servers';
import { describeServer } from '@marketglass/toolkit/manifest';
import { mcpbManifest } from './pack/mcpb-manifest.ts';

const destination = resolve(process.argv[2] ?? 'release');
const npm = (...args: string[]) => execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8' }).trim();

async function packBundle(server: string, description: string): Promise<string> {
  const manifest = mcpbManifest(describeServer(await loadDefinition(server)), description);
  const fileName = `${manifest.name}-${manifest.version}.mcpb`;
  const stage = mkdtempSync(join(tmpdir(), 'marketglass-mcpb-'));
  cpSync(join(ROOT, 'servers', server, 'dist'), join(stage, 'dist'), { recursive: true });
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ type: 'module' }));
  writeFileSync(join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
  npm('exec', '--', 'mcpb', 'pack', stage, join(destination, fileName));
  rmSync(stage, { recursive: true });
  return fileName;
}

mkdirSync(destination, { recursive: true });
for (const server of SERVERS) {
  const folder = join('servers', server);
  const { description, optionalDependencies } = JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
  console.log(join(destination, npm('pack', '--silent', '--workspace', folder, '--pack-destination', destination)));
  // A server that needs a platform's own binary gets no .mcpb, because one .mcpb must serve every platform.
  if (!optionalDependencies) console.log(join(destination, await packBundle(server, description)));
}
