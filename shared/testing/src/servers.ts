import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ServerDefinition } from '@marketglass/toolkit/server';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

const definitionOf = (server: string) => join(ROOT, 'servers', server, 'src/main.ts');

/** Every folder of servers/, so that a new venue is tested, documented and packed without being listed anywhere. */
export const SERVERS = readdirSync(join(ROOT, 'servers')).filter((server) => existsSync(definitionOf(server)));

export const programOf = (server: string) => join(ROOT, 'servers', server, 'dist/main.js');

export async function loadDefinition(server: string): Promise<ServerDefinition> {
  return (await import(pathToFileURL(definitionOf(server)).href)).default;
}
