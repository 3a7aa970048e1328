import { readFileSync } from 'node:fs';
import { CodedError, messageOf } from './errors.ts';
import { quote, registerSecret } from './secrets.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The process's variables. A blank one counts as unset, since client configurations often hold `""`. */
export class Settings {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  names(): string[] {
    return Object.keys(this.#environment).filter((name) => this.text(name) !== undefined);
  }

  text(name: string): string | undefined {
    return this.#environment[name]?.trim() || undefined;
  }

  flag(name: string): boolean {
    const value = this.text(name) ?? 'false';
    if (/^(1|true|yes|on)$/i.test(value)) return true;
    if (/^(0|false|no|off)$/i.test(value)) return false;
    throw new CodedError('not_configured', `${name} is ${quote(value, 20)}. Set it to true or false.`);
  }

  /** From `NAME`, or from the file that `NAME_FILE` names, read afresh. The value is redacted from then on. */
  secret(name: string): string | undefined {
    const value = this.text(name) ?? this.#readFile(`${name}_FILE`);
    if (value) registerSecret(value);
    return value;
  }

  /** The secrets in the order asked for, or an error that names every missing one. */
  requireSecrets<const Names extends readonly string[]>(...names: Names): { [Index in keyof Names]: string } {
    const values = names.map((name) => this.secret(name));
    const missing = names.filter((_, index) => !values[index]);
    if (missing.length > 0) {
      const advice = "in the server's environment and restart it, or start it with --demo for simulated data";
      throw new CodedError('not_configured', `This needs a key. Set ${missing.join(' and ')} ${advice}.`);
    }
    return values as { [Index in keyof Names]: string };
  }

  #readFile(variable: string): string | undefined {
    const path = this.text(variable);
    try {
      return (path && readFileSync(path, 'utf8').trim()) || undefined;
    } catch (error) {
      throw new CodedError('not_configured', `The file that ${variable} names cannot be read: ${messageOf(error)}`);
    }
  }
}
