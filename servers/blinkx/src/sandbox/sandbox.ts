import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { quote } from '@marketglass/core/secrets';
import { LIMITS } from '../limits.ts';
import { collectStderr, OUT_OF_MEMORY_CODE, startDeno } from './deno.ts';
import type { Installation } from './installation.ts';
import { type Message, readMessage } from './messages.ts';

/** A sandbox that keeps to the protocol reads each reply before it asks again, and so leaves none unread. */
const MAX_UNREAD_BYTES = 2e6;

export interface SandboxListener {
  onMessage(message: Message): void;
  /** The sandbox misbehaved or died. */
  onFailure(type: string, message: string): void;
}

const escapeOf = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A Python interpreter in a process of its own. Its output is untrusted, so every line is validated. */
export class Sandbox {
  /** Settles once the process is gone. */
  readonly exited: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #listener: SandboxListener;
  #partialLine = '';
  #isKilled = false;

  constructor(installation: Installation, snapshot: Uint8Array, listener: SandboxListener) {
    this.#listener = listener;
    this.#child = startDeno(installation, 'strategy', snapshot);
    const errors = collectStderr(this.#child);
    this.#child.stdout.setEncoding('utf8').on('data', (chunk: string) => this.#read(chunk));
    this.#child.on('error', (error) =>
      this.#fail('SandboxError', `The sandbox could not start: ${quote(error.message)}.`),
    );
    this.exited = new Promise((resolve) => {
      this.#child.on('close', (code, signal) => {
        if (code === OUT_OF_MEMORY_CODE)
          this.#fail('MemoryError', `The strategy used over ${LIMITS.processMegabytes} MB.`);
        else
          this.#fail('SandboxError', `The sandbox ended early (${signal ?? `exit code ${code}`}): ${quote(errors())}.`);
        resolve();
      });
    });
  }

  /** Sends a reply in ASCII, so that the sandbox can decode whatever part of it has arrived. */
  reply(answer: object): void {
    const { stdin } = this.#child;
    if (stdin.writableLength > MAX_UNREAD_BYTES) this.#rejectOutput('requests whose answers it does not read');
    else stdin.write(`${JSON.stringify(answer).replace(/[\u0080-\uffff]/g, escapeOf)}\n`);
  }

  /** Raises KeyboardInterrupt in Python, which a strategy is free to catch. */
  interrupt(): void {
    this.#child.kill('SIGINT');
  }

  /** Kills the process. The listener is not called after this. */
  kill(): void {
    this.#isKilled = true;
    this.#child.kill('SIGKILL');
  }

  #read(chunk: string): void {
    if (this.#isKilled) return;
    const lines = (this.#partialLine + chunk).split('\n');
    this.#partialLine = lines.pop() ?? '';
    for (const line of lines) {
      if (this.#isKilled) return;
      const message = readMessage(line);
      if (message) this.#listener.onMessage(message);
      else this.#rejectOutput(quote(line, 60));
    }
    if (this.#partialLine.length > LIMITS.messageCharacters)
      this.#rejectOutput(`a line of over ${LIMITS.messageCharacters} characters`);
  }

  #rejectOutput(what: string): void {
    this.#fail(
      'SandboxError',
      `The sandbox wrote something that is not a valid message: ${what}. Use print or logger.`,
    );
  }

  #fail(type: string, message: string): void {
    if (!this.#isKilled) this.#listener.onFailure(type, message);
  }
}
