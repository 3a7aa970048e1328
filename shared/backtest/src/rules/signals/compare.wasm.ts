// The build runs each `.wasm.ts` file and ships only its bytes, so a server never loads the assembler.
import loadWabt from 'wabt';
import { COMPARE_SOURCE } from './compare-source.ts';

const wabt = await loadWabt();

export const binary: Uint8Array = wabt.parseWat('compare.wat', COMPARE_SOURCE, { simd: true }).toBinary({}).buffer;
