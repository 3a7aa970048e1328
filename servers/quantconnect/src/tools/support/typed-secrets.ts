// Users type keys of their own into code, logs, tags and parameters. We cannot know those keys, only their names.
import { clip } from '@marketglass/toolkit/table';
import { type Caveats, noting, WHOLE } from '../../lean/backtest.ts';
import type { TextMap } from '../../lean/summary.ts';

const HIDDEN = '[hidden]';
const SECRET_NAME = /secret|passw(?:or)?d|passphrase|(?:api|access|private)[ _-]?key|token/i;
const ASSIGNMENT = String.raw`(?:${SECRET_NAME.source})\w{0,30}["']?(?:: ?\w{1,10})?[ \t]{0,20}[:=][ \t]{0,20}`;
/** Unquoted, a value must hold a digit and end the word, or `token = self.get_token()` would be hidden too. */
const VALUE = String.raw`(?<=["'])[^\s"']{8,}(?=["'])|(?=[\w+/=-]{0,200}\d)[\w+/=-]{12,}(?![\w.(+/=-])`;
const NAMED_VALUE = new RegExp(`(${ASSIGNMENT}["']?)(?:${VALUE})`, 'gi');

export const hideSecrets = (text: string) => text.replace(NAMED_VALUE, `$1${HIDDEN}`);

export function hideSecretValues(map: TextMap): TextMap {
  const isSecret = (name: string, value: string) => SECRET_NAME.test(name) && value.length >= 8;
  return Object.fromEntries(
    Object.entries(map).map(([name, value]) => [name, isSecret(name, value) ? HIDDEN : hideSecrets(value)]),
  );
}

export function hiddenSecretsNote(shown: unknown): Caveats {
  return JSON.stringify(shown).includes(HIDDEN)
    ? noting(`Values named like keys or passwords are shown as ${HIDDEN}.`)
    : WHOLE;
}

export const shownText = (text: string | null, length?: number) => text && clip(hideSecrets(text), length);
