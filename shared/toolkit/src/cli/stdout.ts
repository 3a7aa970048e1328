import { printable } from '../log.ts';

export function print(text: string): void {
  // A reader such as `head` may close the pipe early.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  // Inside the quoted strings of JSON, TOML and YAML, these escapes mean the characters themselves.
  process.stdout.write(`${text.split('\n').map(printable).join('\n')}\n`);
}
