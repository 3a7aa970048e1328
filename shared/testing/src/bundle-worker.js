// Prints the given TypeScript file and all that it imports as one script. It is a program of its own because
// Rolldown is asynchronous, and the constructor of a Worker cannot wait.
import { build } from 'rolldown';

const { output } = await build({
  input: process.argv[2],
  platform: 'node',
  write: false,
  output: { format: 'cjs', strict: true, codeSplitting: false, comments: false },
});
process.stdout.write(output[0].code);
