import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A new folder that holds the given files, removed after the test. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'marketglass-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Flags that lift the limit on execute calls. */
export const unlimited = () => ['--policy', policyFile({ version: '1', default: 'allow' })];

export function policyFile(policy: unknown): string {
  const text = typeof policy === 'string' ? policy : JSON.stringify(policy);
  return join(scratchFolder({ 'policy.json': text }), 'policy.json');
}
