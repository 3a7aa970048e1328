// The conformance runner imports fs.globSync, which Node 20 lacks, for a feature that these scenarios do not use.
import fs from 'node:fs';
import { register } from 'node:module';

const fsWithStub = `export * from 'node:fs'; export { default } from 'node:fs'; export function globSync() {}`;
const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

if (!fs.globSync) {
  register(
    asModule(`export const resolve = (name, context, next) =>
      name === 'fs' && context.parentURL.includes('/conformance/')
        ? { url: ${JSON.stringify(asModule(fsWithStub))}, shortCircuit: true }
        : next(name, context);`),
  );
}
