// Plain JavaScript, because it runs before any TypeScript loader is installed.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync(new URL('../node_modules/.package-lock.json', import.meta.url))) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', { stdio: 'inherit' });
}
