// Users type keys of their own into code, logs, tags and parameters. We cannot know those keys, only how they are
// named and what they look like. Traders also say "key" and "token" of ordinary things, so the two are weighed together.

/** How surely a name stands for a secret: `password` is certain, `MY_KEY` likely, and `key` possible. */
export type Secrecy = 'certain' | 'likely' | 'possible';

/** Every name with any secrecy holds one of these. */
export const SECRET_WORD = /secret|pass|pw|key|token|auth|credential|signature/i;

const CERTAIN =
  /passw(or)?d|passphrase|secret(?!ar)|credential|(^|_)pwd(_|$)|(api|access|private)_?key|auth_?code|(api|access|auth|bearer|bot|refresh|session)_?token|(db|smtp|mail|ftp|user)_pass$/;
const LIKELY = /_key(_|\d*$)|token(_|\d*$)/;
const POSSIBLE = /(key|pass|pw|auth|authorization|signature)\d*$/;
/** `api_key_name` and `token_price` say something about the thing, and are not the thing. */
const DESCRIPTION =
  /_(name|path|file|url|header|type|count|length|size|expiry|expires\w*|required|symbol|ticker|address|price|amount|balance|pair|levels?)$/;
const LOOKUP_KEY = /(^|_)(cache|sort|store|storage|object|model|state|group|lookup|primary|symbol|chart|dict|row)_key/;

export function secrecyOf(name: string): Secrecy | undefined {
  if (!SECRET_WORD.test(name)) return undefined;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[ .-]/g, '_')
    .toLowerCase();
  if (DESCRIPTION.test(words)) return undefined;
  if (CERTAIN.test(words)) return 'certain';
  if (LIKELY.test(words) && !LOOKUP_KEY.test(words)) return 'likely';
  return POSSIBLE.test(words) ? 'possible' : undefined;
}

const MIN_KEY_LENGTH = 8;
/** No ordinary value is longer, so no more of a value needs a look. */
export const MAX_ORDINARY_LENGTH = 200;

const NO_VALUE = /^(|none|null|nil|true|false|\*+|\$?\{[\w.]*\}|%s)$/i;
const NUMBER_OR_DATE = /^[+-]?\d{1,14}([-:./ T]\d{1,9})*Z?$/;
const TICKER = /^(10*)?[A-Z]{2,12}([/_.:-][A-Z]{2,6}){0,2}( +[A-Z\d]{2,15})?$/;
const FILE_NAME = /^[\w/.-]+\.(json|csv|txt|pkl|pickle|joblib|zip|h5|pt|bin|pem|parquet)$/;
const WORD = /^([A-Z]{0,12}|[A-Z]?[a-z]{1,14}([A-Z][a-z]{2,14}){0,3})\d{0,3}$|^\d{1,8}$|^\d{1,3}[a-z]$/;

export const isNoValue = (value: string) => NO_VALUE.test(value);

/** Whether `value` is to be hidden under a name of this secrecy. */
export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (value.length > MAX_ORDINARY_LENGTH) return true;
  if (isNoValue(value)) return false;
  if (secrecy === 'certain') return true;
  if (value.length < MIN_KEY_LENGTH || [NUMBER_OR_DATE, TICKER, FILE_NAME].some((form) => form.test(value)))
    return false;
  return secrecy === 'likely' || !value.split(/[\s/_.:-]/).every((part) => WORD.test(part));
}
