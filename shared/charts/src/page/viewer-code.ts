// A server's build puts this module's answers in its place, so that the bundler is never shipped.
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

/** The code that runs in the browser. */
export interface Viewer {
  script: string;
  style: string;
  /** The licences of the libraries in it, since a page travels without the package. */
  notices: string;
}

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const VIEWER_FOLDER = fileURLToPath(new URL('../../viewer/', import.meta.url));

async function noticeOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) => /^licen[cs]e/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].join('\n\n');
}

export async function loadViewer(host: 'file' | 'app'): Promise<Viewer> {
  const { output } = await build({
    input: join(VIEWER_FOLDER, `${host}.ts`),
    platform: 'browser',
    write: false,
    output: { format: 'iife', minify: true, comments: false },
  });
  const [{ code, modules }] = output;
  const used = Object.keys(modules).filter((id) => modules[id]?.renderedLength);
  const folders = new Set(used.flatMap((id) => PACKAGE_FOLDER.exec(id) ?? []));
  const sheets = [createRequire(import.meta.url).resolve('uplot/dist/uPlot.min.css'), join(VIEWER_FOLDER, 'page.css')];
  const styles = sheets.map((path) => readFile(path, 'utf8'));
  return {
    script: code,
    style: (await Promise.all(styles)).join('\n'),
    notices: (await Promise.all([...folders].sort().map(noticeOf))).join(`\n\n${'='.repeat(80)}\n`),
  };
}
