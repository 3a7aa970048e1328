import { wasmStarter } from '@marketglass/core/wasm';
import type { Operator } from '../rules.ts';
import { binary } from './kernel.wasm.ts';

/** A place in the kernel's memory. */
export type Address = number;

/** Takes the first `bytes` of some rows of flags. Gives 1 if the last row then has a flag set. */
type OverRows<Rows extends Address[]> = (bytes: number, ...rows: Rows) => 0 | 1;

/** The functions of kernel-source.ts. An operator flags the bars on which it holds. */
export interface Kernel
  extends Record<Operator, OverRows<[above: Address, below: Address, defined: Address, into: Address]>> {
  /** Copies 64-bit values as 32-bit ones, and flags those that are not NaN. */
  round(exact: Address, exactEnd: Address, rounded: Address, defined: Address): void;
  /** Flags where the left copy is higher, and where it is lower. With a `rightStep` of 0, sixteen values repeat. */
  compare(left: Address, leftEnd: Address, right: Address, rightStep: number, above: Address, below: Address): void;
  /** Clears what `compare` flagged on bars where a side is undefined, and flags the other bars that it left open. */
  findTies: OverRows<[left: Address, right: Address, above: Address, below: Address, defined: Address, ties: Address]>;
  keepCommon: OverRows<[from: Address, into: Address]>;
  addAll: OverRows<[from: Address, into: Address]>;
  /** From the long entries and exits and the short ones, it fills the rows of `Signals`, in their order. */
  cancel: OverRows<Address[]>;
  /** The same for rules that never go short, which need only half of the rows. */
  cancelLong: OverRows<[entry: Address, exit: Address, enter: Address, leave: Address, cancelled: Address]>;
}

export const startKernel = wasmStarter<Kernel>(binary);
