import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '@marketglass/core/secrets';
import { Settings } from '@marketglass/core/settings';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { accountsFromVariables, perKey } from './accounts.ts';

const clientOf = perKey((key) => ({ key }));

function accountsIn(environment, rules = {}) {
  return accountsFromVariables({
    prefix: 'X',
    secrets: ['KEY'],
    optional: ['TESTNET'],
    hasSeveralAccounts: true,
    open: (variables, runtime) => ({ client: () => clientOf(variables.requireKey(), runtime) }),
    ...rules,
  })({ settings: new Settings(environment) });
}

const summary = (accounts) => accounts.all().map(({ id, hasKey }) => `${id} ${hasKey}`);

test('finds every account, with the default one first, and hides the keys of all', () => {
  const accounts = accountsIn({ X_MY_BOT_KEY: 'bot-key-01', X_A_TESTNET: '1', X_B_OTHER: '1' });
  expect(redact('bot-key-01')).toBe('[redacted]');
  expect(summary(accounts)).toEqual(['default false', 'a false', 'my_bot true']);
  expect(accounts.get('My-Bot')).toBe(accounts.get('my_bot'));
  expect(() => accounts.get('a').client()).toThrow('Set X_A_KEY');
  expect(() => accounts.get('c')).toThrow('Use one of default, a, my_bot, or set X_C_KEY');
});

test('a venue with one account ignores the variables of others', () => {
  const accounts = accountsIn({ X_KEY: 'main-key-01', X_B_KEY: 'b-key-01' }, { hasSeveralAccounts: false });
  expect(summary(accounts)).toEqual(['default true']);
  expect(() => accounts.get('b')).toThrow('only the default one');
});

test('a key is whole only with its required variables', () => {
  const accounts = accountsIn({ X_KEY: 'main-key-01', X_B_KEY: 'b-key-01', X_B_USER: '7' }, { required: ['USER'] });
  expect(summary(accounts)).toEqual(['default false', 'b true']);
});

test('a key in a file is read again, and each key has one client', () => {
  const file = join(scratchFolder(), 'key');
  const accounts = accountsIn({ X_KEY_FILE: file, X_B_KEY: 'second-key' });
  writeFileSync(file, 'first-key\n');
  expect(accounts.get().client()).toEqual({ key: { KEY: 'first-key' } });
  writeFileSync(file, 'second-key\n');
  expect(accounts.get().client()).toBe(accounts.get('b').client());
});
