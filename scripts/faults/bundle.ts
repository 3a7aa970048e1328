import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, SERVERS } from '@marketglass/testing/servers';
import { build, type Plugin } from 'rolldown';
import type { Planting } from './plantings.ts';

const pathOf = (file: string) => JSON.stringify(join(ROOT, file));
const LOADERS = SERVERS.map((name) => `'${name}': () => import(${pathOf(`servers/${name}/src/main.ts`)})`);

/** The clock comes first, since simulators read it as they load. */
const entryOf = (file: string) => `
  import ${pathOf('scripts/faults/clock.ts')};
  import { usePlainRequests } from ${pathOf('scripts/faults/stage.ts')};
  import { shareThreads } from ${pathOf('scripts/faults/threads.ts')};
  import { main } from ${pathOf(`scripts/faults/${file}`)};
  usePlainRequests();
  shareThreads();
  main({ ${LOADERS.join(', ')} }).then((hasPassed) => process.exit(hasPassed ? 0 : 1));`;

/** Bundles only our own code, and lets each module find its libraries and side files from where its source is. */
const ownCode: Plugin = {
  name: 'own-code',
  async resolveId(id, importer, options) {
    if (isAbsolute(id) || /^(\.|node:|@marketglass\/)/.test(id)) return null;
    const library = await this.resolve(id, importer, options);
    return library && { id: pathToFileURL(library.id).href, external: true };
  },
  transform: {
    filter: { code: 'import.meta' },
    handler(code, id) {
      const url = JSON.stringify(pathToFileURL(id).href);
      const require = `process.getBuiltinModule('node:module').createRequire(${url})`;
      return code
        .replaceAll('import.meta.url', url)
        .replaceAll('import.meta.resolve', `((name) => 'file://' + ${require}.resolve(name))`);
    },
  },
};

/** Puts every bug beside the code that it replaces. The global `plantedBug` names the one that is in force. */
function planter(plantings: Planting[]): Plugin {
  for (const { bug, file, right } of plantings) {
    const places = readFileSync(join(ROOT, file), 'utf8').split(right).length - 1;
    if (places !== 1) throw new Error(`"${bug}" no longer applies: ${file} has \`${right}\` ${places} times.`);
  }
  return {
    name: 'planter',
    transform(code, id) {
      const own = plantings.filter(({ file }) => join(ROOT, file) === id);
      const plant = (text: string, { bug, right, wrong }: Planting) =>
        text.replace(right, () => `(globalThis.plantedBug === ${JSON.stringify(bug)} ? ${wrong} : ${right})`);
      return own.length > 0 ? own.reduce(plant, code) : null;
    },
  };
}

/** A trial makes much short-lived garbage, and collecting it on several threads only adds to the cost. */
const NODE_FLAGS = ['--max-semi-space-size=64', '--single-threaded-gc'];

/**
 * Runs the `main` of a file in this folder, and gives its exit code. It starts from a bundle in a temporary folder, since
 * a TypeScript loader makes every call several times slower.
 */
export async function runFromBundle(file: string, plantings: Planting[] = []): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'marketglass-faults-'));
  // An interruption reaches the run itself, which still has its counts to print.
  process.on('SIGINT', () => {});
  try {
    const [entry, bundle] = [join(folder, 'entry.js'), join(folder, 'faults.mjs')];
    writeFileSync(entry, entryOf(file));
    await build({
      input: entry,
      platform: 'node',
      plugins: [plantings.length > 0 && planter(plantings), ownCode],
      resolve: { mainFields: ['main'] },
      logLevel: 'silent',
      output: { file: bundle, codeSplitting: false, strictExecutionOrder: true },
    });
    // The run's own temporary files go with the folder, however it ends.
    const env = { ...process.env, TMPDIR: folder };
    return (
      spawnSync(process.execPath, [...NODE_FLAGS, bundle, ...process.argv.slice(2)], { env, stdio: 'inherit' })
        .status ?? 1
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
