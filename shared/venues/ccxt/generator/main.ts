// Writes the allow-list, the class modules and the manual's table from the installed ccxt. It sends nothing.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { examineExchanges, isOffered, sourceFilesOf, withEvidence } from './files.ts';

const inPackage = (path: string) => new URL(`../${path}`, import.meta.url);
const page = inPackage('../../../docs/public-exchanges.md');

const findings = await examineExchanges();
rmSync(inPackage('src/classes'), { recursive: true, force: true });
mkdirSync(inPackage('src/classes'));
for (const [path, text] of Object.entries(sourceFilesOf(findings.filter(isOffered))))
  writeFileSync(inPackage(path), text);
writeFileSync(page, withEvidence(readFileSync(page, 'utf8'), findings));
