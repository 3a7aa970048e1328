import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote, registerSecret } from '@marketglass/core/secrets';
import type { CcxtClient } from '@marketglass/gate/ccxt-client';
import { Account } from './account.ts';

const DEFAULT_ID = 'default';
const ACCOUNT_VARIABLE = /^(?<prefix>BTSE(?:_(?<id>\w+?))?)_(?:API_(?:KEY|SECRET)(?:_FILE)?|TESTNET)$/;
const SECRET_VARIABLE = /_API_(KEY|SECRET)$/;

const normalise = (id: string) => id.toLowerCase().replace(/[^a-z\d]+/g, '_');

/** The accounts that the environment names. The default one is always there, with or without a key. */
export class Accounts {
  readonly #runtime: Runtime;
  readonly #prefixes = new Map<string, string>();
  readonly #opened = new Map<string, Account>();
  readonly #signers = new Map<string, CcxtClient>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    for (const name of runtime.settings.names().sort()) {
      const { prefix, id = DEFAULT_ID } = ACCOUNT_VARIABLE.exec(name)?.groups ?? {};
      if (!prefix) continue;
      if (prefix === 'BTSE' || !this.#prefixes.has(normalise(id))) this.#prefixes.set(normalise(id), prefix);
      if (SECRET_VARIABLE.test(name)) registerSecret(runtime.settings.text(name) ?? '');
    }
    if (!this.#prefixes.has(DEFAULT_ID)) this.#prefixes.set(DEFAULT_ID, 'BTSE');
  }

  all(): Account[] {
    return this.#ids().map((id) => this.get(id));
  }

  get(given = DEFAULT_ID): Account {
    const id = normalise(given);
    const prefix = this.#prefixes.get(id);
    if (!prefix) {
      const stem = `BTSE_${id.toUpperCase()}`;
      const advice = `Use one of ${this.#ids().join(', ')}, or set ${stem}_API_KEY and ${stem}_API_SECRET and restart.`;
      throw new CodedError('not_configured', `There is no account ${quote(given, 40)}. ${advice}`);
    }
    const account = this.#opened.get(id) ?? new Account(id, prefix, this.#runtime, this.#signers);
    this.#opened.set(id, account);
    return account;
  }

  #ids(): string[] {
    return [...new Set([DEFAULT_ID, ...this.#prefixes.keys()])];
  }
}
