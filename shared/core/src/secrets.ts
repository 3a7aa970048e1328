/** Anything shorter would match ordinary words and corrupt results. */
const MIN_SECRET_LENGTH = 6;
const QUOTE_LENGTH = 300;

const known = new Set<string>();

/** The forms in which a venue or a library may echo a value, longest first. */
function spellings(secrets: Iterable<string>): string[] {
  return [...secrets]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [...new Set([secret, encodeURIComponent(secret), inJson, inJson.replaceAll('/', '\\/')])];
    })
    .sort((a, b) => b.length - a.length);
}

let knownSpellings: string[] = [];

/** Keeps a value out of every later result and log of this process. */
export function registerSecret(secret: string): void {
  if (known.has(secret)) return;
  known.add(secret);
  knownSpellings = spellings(known);
}

/** For tests, whose made-up keys must not hide another test's words. */
export function forgetSecrets(): void {
  known.clear();
  knownSpellings = [];
}

/** For a thread that reads users' text, which has to hide them too. */
export const knownSecrets = () => [...known];

export function holdsSecret(text: string): boolean {
  return knownSpellings.some((secret) => text.includes(secret));
}

/** Removes the registered secrets, or the given short-lived ones such as a request's signature. */
export function redact(text: string, secrets?: string[]): string {
  const targets = secrets ? spellings(secrets) : knownSpellings;
  return targets.reduce((clean, secret) => clean.replaceAll(secret, '[redacted]'), text);
}

/** Plain data with the registered secrets taken out of its texts. It is the same object if it holds none. */
export function withoutSecrets<Data extends object>(data: Data): Data {
  const json = JSON.stringify(data);
  if (!holdsSecret(json)) return data;
  return JSON.parse(json, (_name, value: unknown) => (typeof value === 'string' ? redact(value) : value));
}

/** Quotes text from a user or a venue for a message. It redacts before it cuts, so that half a key cannot slip through. */
export function quote(value: unknown, length = QUOTE_LENGTH): string {
  const text = redact(String(value)).replace(/\s+/g, ' ').trim();
  return JSON.stringify(text.length > length ? `${text.slice(0, length)}…` : text);
}
