// Every pattern here either looks a bounded way ahead or consumes what it reads, so the time is linear in the text.
// None uses an open count such as `{8,}`, which overflows V8's stack on a run of megabytes. So does `+`, once a
// long-lived process has compiled so many patterns that V8 stops optimizing them.
import { normalizeName } from '@marketglass/core/names';
import { holdsSecret, redact } from '@marketglass/core/secrets';
import { isNoValue, isSecretValue, MAX_ORDINARY_LENGTH, SECRET_WORD, type Secrecy, secrecyOf } from './names.ts';

export const HIDDEN = '[hidden]';

/** Secrets that can be recognised by their shape alone. */
const SHAPES = new RegExp(
  [
    // A JSON Web Token.
    String.raw`(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w.-]*[\w-]`,
    // Keys of AWS, GitHub and Slack.
    String.raw`\b(?:AKIA[A-Z\d]{16}\b|(?:gh[pousr]_|github_pat_|xox[abps]-)[\w-]{20}[\w-]*)`,
    // Keys of OpenAI and the like. A capital or a long run tells one from a variable like `sk_momentum_factor_long_short`.
    String.raw`\bsk[-_](?=[\w-]{0,40}(?:[A-Z]|[a-z\d]{16}))[\w-]{20}[\w-]*`,
    // A Telegram bot's token.
    String.raw`(?<!\d)\d{8,10}:AA[\w-]{30}[\w-]*`,
    // Whoever has a webhook's address can post to it.
    String.raw`(?<=hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-][\w/-]*`,
  ].join('|'),
  'g',
);
export const MAX_PRIVATE_KEY_LENGTH = 20_000;
const PRIVATE_KEY = new RegExp(
  String.raw`(PRIVATE KEY-----)([A-Za-z\d+/=\\\s"',]{40,${MAX_PRIVATE_KEY_LENGTH}})(?=-----END|$)`,
  'g',
);
/** The API serves a log by lines, so a private key's body can arrive apart from its heading. */
const PRIVATE_KEY_LINE = /^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/]{64}$/;
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,100}:)(?!\d{1,5}[/?])([^\s"']{1,200})(?=@)/g;
const BEARER = /(\bbearer {1,1000}|\bauthorization\W{1,12}(?:basic|token) {1,1000})([\w+/=~.-]*[\w+/=~-])/gi;
/** What follows "bearer" in a sentence: "bonds", "10-year". */
const PLAIN_WORD = /^(.{1,5}|[A-Z]{1,14}|(\d{1,3}-)?[A-Za-z][a-z]{1,13}(-[a-z]{1,10})?)$/;

/** A quote has backslashes before it inside JSON, as in a notebook, and more of them in JSON inside JSON. */
const QUOTE = String.raw`\\{0,7}["']`;
const NAME = String.raw`(?:(?:api|access|private|secret|auth) )?[\w-]{1,64}`;
const GAP = String.raw`[ \t]{0,40}`;
const ASSIGNMENT = String.raw`(?:${QUOTE}\]?)?(?:: ?(?:str|bytes|final|optional)[\w[\]]{0,9}(?= ?=))?${GAP}(?:=>|[:=]=?)${GAP}`;
/** As in `get_parameter("api_key", "…")` and `set_auth_code("…")`. */
const ARGUMENT = String.raw`(?:(?<=\(${QUOTE}[\w-]{1,64})${QUOTE}, ?|(?<=\bset\w{1,60})\()(?=${QUOTE})`;
/** As in `--password …` and `<password>…`. */
const FLAG_OR_ELEMENT = String.raw`(?<=(?<![\w-])--\w[\w-]{0,61}) (?![ -])|(?<=<[\w-]{1,64})>(?=[^<]{1,200}</)`;
/** As in "the password is …" and "api key was set to …". */
const SPOKEN = String.raw` (?:(?:is|was)(?: now| set to)?|(?:set|changed) to):? (?=\S)`;
const NAMED = new RegExp(
  String.raw`(?<![\w-])(${NAME})(?:${ASSIGNMENT}|${ARGUMENT}|${FLAG_OR_ELEMENT}|(${SPOKEN}))`,
  'gi',
);

/** As in `auth=("bob", "…")`, `HTTPBasicAuth("bob", "…")` and `smtp.login(user, "…")`. */
const LOGIN_PAIR = new RegExp(
  String.raw`((?:auth|login|credentials?)(?:${QUOTE})?(?: ?[=:] ?)?[([] ?(?:${QUOTE}[^"'\\\n]{0,100}${QUOTE}|[\w.]{1,64}), ?(${QUOTE}))([^\n]{1,200}?)(?=\2)`,
  'gi',
);
/** As in `curl -u bob:…`. */
const USER_FLAG = /((?<![\w-])(?:-u|--user)[ =]["']?[\w.@-]{1,64}:)([^\s"']{1,200})/g;
/** What a sentence says about a password, as against what it is. */
const PREDICATE =
  /^(\p{L}{2,20}(ed|ing|ly|able)|no[tw]?|an?|the|in|on|to|too|for|still|already|(in)?valid|(in)?correct|wrong|right|empty|blank|(un)?set|ok|okay|(un)?known|absent|present|bad|good|weak|strong|optional|(in)?active|kept|sent|read|given|hidden|shown|(not )?found)[\s.,;:!)"'\\]/iu;

const OPENING_QUOTE = /^[bfru@$]{0,2}(\\{0,7}(?:"""|'''|["'`]))/;
const QUOTE_OR_LINE_END = /\\{0,7}["'`]|[\r\n]|$/g;
/** The quote in `log("password: " + typed)` closes a string, and opens none. */
const AFTER_A_STRING = /^( [+%] |, |\)(;|\s|\\n|$)|\.format\()/;
/** A password may hold any sign, so only a space, the next field or the end of an enclosing string ends one. */
const PASSWORD_END = /\s|<\/\w|[&;,]\w{1,40}=|(?:\\n)?\\{0,7}["'](?:[,)}\]\s]|$)|$/g;
/** A password that starts with a plain word may be a phrase, so it runs on over single spaces to the next field. */
const PHRASE_START = /^\p{L}{1,40} [^\s=]/u;
const PHRASE_NAME = /pass|pwd/i;
const PHRASE_END = new RegExp(String.raw`[,;]\s|\s\s|\t| \w{1,40}[=:]|(?! )(?:${PASSWORD_END.source})`, 'g');
const KEY_END = /[^\w+/.~!#$%*@^-]|$/g;
const CODE =
  /^((self|this|cls|os|config|settings|args)\.[a-z_]|[a-z_][\w.]*[([](\\*["']|[a-z_.]*([)\]]([\s,;.)\\]|$)|, |$))|(str|string|int|new|await|lambda)([\s,)]|$)|\[(hidden|redacted)\]|(bearer|basic) |[[{(](\s|\\*["']|$))/i;

type Span = [start: number, end: number];

function nextMatch(pattern: RegExp, text: string, from: number) {
  pattern.lastIndex = from;
  const match = pattern.exec(text);
  return { at: match?.index ?? text.length, found: match?.[0] ?? '' };
}

/** A string that is never closed ends with its line. */
function quotedSpan(text: string, start: number, opening: string): Span {
  for (let from = start; ; ) {
    const { at, found } = nextMatch(QUOTE_OR_LINE_END, text, from);
    if (found.trim() === '' || text.startsWith(opening, at)) return [start, at];
    from = at + found.length;
  }
}

function endOfValue(ahead: string, name: string, secrecy: Secrecy): RegExp {
  if (secrecy !== 'certain') return KEY_END;
  const [firstWord = ''] = ahead.split(' ', 1);
  const isPhrase = PHRASE_NAME.test(name) && PHRASE_START.test(ahead) && !isNoValue(firstWord) && !secrecyOf(firstWord);
  return isPhrase ? PHRASE_END : PASSWORD_END;
}

function unquotedSpan(text: string, start: number, ending: RegExp): Span {
  let end = nextMatch(ending, text, start).at;
  // These belong to the sentence or the code around the value.
  while (end > start && '.,;:)'.includes(text.charAt(end - 1))) end--;
  return [start, end];
}

/** Where the secret lies, if the value that starts at `at` is one. */
function secretSpan(text: string, at: number, name: string, secrecy: Secrecy): Span | undefined {
  const ahead = text.slice(at, at + MAX_ORDINARY_LENGTH);
  const [lead, opening] = OPENING_QUOTE.exec(ahead) ?? [];
  if (lead && opening) {
    if (AFTER_A_STRING.test(ahead.slice(lead.length))) return undefined;
    const span = quotedSpan(text, at + lead.length, opening);
    return isSecretValue(secrecy, text.slice(...span)) ? span : undefined;
  }
  if (CODE.test(ahead)) return undefined;
  const span = unquotedSpan(text, at, endOfValue(ahead, name, secrecy));
  const value = text.slice(...span);
  // Without quotes, words may name a variable, as in `self.api_key = api_key`.
  const isOwnName =
    /^\w{3,64}$/.test(value) && normalizeName(name).endsWith(normalizeName(value)) && secrecyOf(value) === 'certain';
  return !isOwnName && isSecretValue(secrecy === 'likely' ? 'possible' : secrecy, value) ? span : undefined;
}

function hideNamedValues(text: string): string {
  let shown = '';
  let copied = 0;
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const name = match[1] ?? '';
    const secrecy = secrecyOf(name);
    const describesIt =
      match[2] !== undefined && PREDICATE.test(`${text.slice(NAMED.lastIndex, NAMED.lastIndex + 30)} `);
    const span = secrecy && !describesIt && secretSpan(text, NAMED.lastIndex, name, secrecy);
    if (!span) continue;
    shown += text.slice(copied, span[0]) + HIDDEN;
    copied = span[1];
    NAMED.lastIndex = copied;
  }
  return shown + text.slice(copied);
}

/** Nearly all text fails this one test, which keeps a large result cheap to read. */
const MAY_HOLD_SECRET = new RegExp(
  `${SECRET_WORD.source}|bearer|://|eyJ|AKIA|gh._|_pat_|xox|sk[-_]|:AA|hooks|login|-u`,
  'i',
);

/** Text with what looks like a key or password replaced. It keeps its lines, and a second pass changes nothing. */
export function hideSecrets(given: string): string {
  // The server's own token goes here too, or a search could spell it out.
  const text = holdsSecret(given) ? redact(given) : given;
  if (text.length === 64 && PRIVATE_KEY_LINE.test(text)) return HIDDEN;
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return text
    .replace(PRIVATE_KEY, (_, heading, body: string) => heading + body.replace(/(?<!\\)[A-Za-z\d+/=]+/g, HIDDEN))
    .replace(SHAPES, HIDDEN)
    .replace(URL_PASSWORD, (whole, lead, password) => (isNoValue(password) ? whole : lead + HIDDEN))
    .replace(USER_FLAG, (whole, lead, password) => (isNoValue(password) ? whole : lead + HIDDEN))
    .replace(LOGIN_PAIR, (whole, lead, _, password) => (isNoValue(password) ? whole : lead + HIDDEN))
    .replace(BEARER, (whole, lead, token) => (PLAIN_WORD.test(token) ? whole : lead + HIDDEN))
    .split(/([\n\r\u2028\u2029])/)
    .map((line) => (SECRET_WORD.test(line) ? hideNamedValues(line) : line))
    .join('');
}

/** An error's message may quote the text that could not be read. */
export function hideSecretsInError(error: unknown): unknown {
  if (error instanceof Error && hideSecrets(error.message) !== error.message)
    error.message = hideSecrets(error.message);
  return error;
}
