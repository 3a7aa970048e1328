#!/usr/bin/env node
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const servers = new URL('../servers/', import.meta.url);
const programOf = (venue) => new URL(`${venue}/dist/main.js`, servers);
const built = existsSync(servers) ? readdirSync(servers).filter((venue) => existsSync(programOf(venue))) : [];
const venue = process.argv.splice(2, 1)[0]?.toLowerCase();

if (built.includes(venue)) {
  await import(programOf(venue).href);
} else if (venue === '--version') {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  process.stdout.write(`${version}\n`);
} else if (built.length === 0) {
  process.stderr.write('Marketglass is not built. Run "npm run build", or install it without --ignore-scripts.\n');
  process.exitCode = 2;
} else {
  const wantsHelp = venue === '--help' || venue === '-h';
  const usage = `Usage: marketglass <${built.join('|')}> [COMMAND] [FLAGS]\nAdd --help after the venue for more.\n`;
  process[wantsHelp ? 'stdout' : 'stderr'].write(usage);
  process.exitCode = wantsHelp ? 0 : 2;
}
