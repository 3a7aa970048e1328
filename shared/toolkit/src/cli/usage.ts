import { invalidInput } from '@marketglass/core/errors';
import type { Manifest } from '../manifest.ts';
import { commandsOf } from './commands.ts';
import { FLAGS, HTTP_FLAGS, SERVER_FLAGS } from './flags.ts';
import { type Options, refuseOtherFlags } from './options.ts';

/** Refuses flags that would be dropped unseen: an empty one, or all but the last of a repeated one. */
function checkFlagValues({ givenFlags }: Options): void {
  for (const [index, { name, value }] of givenFlags.entries()) {
    if (value?.trim() === '') throw invalidInput(`--${name} is empty. Give it a value, or leave it out.`);
    const isChanged = givenFlags.slice(0, index).some((earlier) => earlier.name === name && earlier.value !== value);
    if (isChanged && !('multiple' in FLAGS[name])) throw invalidInput(`--${name} is given twice. Keep one.`);
  }
}

/** Refuses any word or flag that the command would not obey. */
export function checkUsage(manifest: Manifest, options: Options): void {
  checkFlagValues(options);
  const [word, ...operands] = options.words;
  if (word === undefined) {
    if (options.httpPort === undefined) refuseOtherFlags(options, [...SERVER_FLAGS, 'http'], 'a server on stdio');
    else refuseOtherFlags(options, [...SERVER_FLAGS, 'http', ...HTTP_FLAGS], 'a server on HTTP');
    return;
  }
  const commands = commandsOf(manifest);
  const command = commands.get(word);
  if (!command) throw invalidInput(`Unknown command "${word}". The commands are ${[...commands.keys()].join(', ')}.`);
  refuseOtherFlags(options, command.flags, `"${word}"`);
  if (operands.length > 0 && !command.takesOperands) {
    throw invalidInput(`"${word}" takes no further words. Write it as: ${command.usage}`);
  }
}
