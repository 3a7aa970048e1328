import { invalidInput, messageOf } from '@marketglass/core/errors';
import { clearStore, describeStore } from '@marketglass/store/disk/contents';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { toTable } from '../table.ts';
import { formatResult } from './result-layout.ts';
import { print } from './stdout.ts';

export async function run({ options }: App): Promise<number> {
  const { dataDir, clear, json } = options;
  if (dataDir === 'off') throw invalidInput('The disk store is off. Name its folder with --data-dir.');
  try {
    if (clear) await clearStore(dataDir);
    const { kinds, ...store } = await describeStore(dataDir);
    const rows = kinds.map(({ maxBytes, ...held }) => ({ ...held, max_bytes: maxBytes }));
    const result = { ...store, ...(clear && { cleared: true }), kinds: toTable(rows) };
    print(json ? JSON.stringify(result) : formatResult(result).join('\n'));
    return 0;
  } catch (error) {
    log(`The disk store cannot be ${clear ? 'cleared' : 'read'}: ${messageOf(error)}`);
    return 1;
  }
}
