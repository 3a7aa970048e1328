import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const source = repository ? [`Source: ${repository.url ?? repository}`] : [];
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...source, '', ...texts].join('\n');
}

/** Writes our licence, and that of every package with code or a file in the bundle, beside the bundle. */
export const notices: Plugin = {
  name: 'notices',
  generateBundle(_, bundle) {
    const sources = Object.values(bundle).flatMap((file) =>
      file.type === 'chunk' ? file.moduleIds : file.originalFileNames,
    );
    const folders = new Set(sources.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
    const source = `${[...folders]
      .map(noticeOf)
      .sort()
      .join(`\n\n${'='.repeat(80)}\n`)}\n`;
    this.emitFile({ type: 'asset', fileName: 'THIRD_PARTY_NOTICES.txt', source });
    this.emitFile({
      type: 'asset',
      fileName: 'LICENSE',
      source: readFileSync(new URL('../../LICENSE', import.meta.url)),
    });
  },
};
