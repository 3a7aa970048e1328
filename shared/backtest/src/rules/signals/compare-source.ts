// The WebAssembly behind `Comparer`, as text. It compares four bars with one instruction, and never branches on a value.

/** Compares four 32-bit floats of each series, `offset` bytes in. A lane is all ones where the test holds. */
const fourBars = (test: string, offset: number) =>
  `(f32x4.${test} (v128.load offset=${offset} (local.get $left)) (v128.load offset=${offset} (local.get $right)))`;

/** Narrows sixteen such lanes to a byte each, and then to a bit each. */
const sixteenFlags = (test: string) => `
  (i8x16.bitmask
    (i8x16.narrow_i16x8_s
      (i16x8.narrow_i32x4_s ${fourBars(test, 0)} ${fourBars(test, 16)})
      (i16x8.narrow_i32x4_s ${fourBars(test, 32)} ${fourBars(test, 48)})))`;

const advance = (address: string, bytes: string) => `(local.set ${address} (i32.add (local.get ${address}) ${bytes}))`;

export const COMPARE_SOURCE = `
(module
  (import "comparer" "memory" (memory 1))

  ;; Sets a bit at $above for each bar on which the left series is higher, and at $below where it is lower.
  ;; Every parameter is an address, but for $rightStep: 64 bytes for a series, and 0 for sixteen copies of a number.
  (func (export "compare")
    (param $left i32) (param $leftEnd i32) (param $right i32) (param $rightStep i32) (param $above i32) (param $below i32)
    (local $aboveFlags i32) (local $belowFlags i32)
    (loop $sixteenBars
      (local.set $aboveFlags ${sixteenFlags('gt')})
      (local.set $belowFlags ${sixteenFlags('lt')})
      (i32.store16 (local.get $above) (local.get $aboveFlags))
      (i32.store16 (local.get $below) (local.get $belowFlags))
      ${advance('$left', '(i32.const 64)')}
      ${advance('$right', '(local.get $rightStep)')}
      ${advance('$above', '(i32.const 2)')}
      ${advance('$below', '(i32.const 2)')}
      (br_if $sixteenBars (i32.lt_u (local.get $left) (local.get $leftEnd))))))`;
