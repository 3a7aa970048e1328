// The WebAssembly that turns series into signals, as text. kernel.ts says what each function does.
// One instruction takes four values or 128 flags, and none branches on a value.

const get = (name: string) => `(local.get $${name})`;
const params = (names: string[]) => names.map((name) => `(param $${name} i32)`).join(' ');
const load = (address: string, offset = 0) => `(v128.load offset=${offset} ${get(address)})`;
const advance = (address: string, bytes: number | string) =>
  `(local.set $${address} (i32.add ${get(address)} ${typeof bytes === 'number' ? `(i32.const ${bytes})` : bytes}))`;
const repeatWhileBelow = (counter: string, end: string, body: string) =>
  `(loop $again ${body} (br_if $again (i32.lt_u ${get(counter)} ${get(end)})))`;

/** Narrows sixteen 32-bit lanes to a byte each. A lane keeps its sign, and is zero only if it was. */
const sixteenBytes = (fourLanes: (quarter: number) => string) => `
  (i8x16.narrow_i16x8_s
    (i16x8.narrow_i32x4_s ${fourLanes(0)} ${fourLanes(1)})
    (i16x8.narrow_i32x4_s ${fourLanes(2)} ${fourLanes(3)}))`;

const everyLane = (value: number) => `(v128.const f32x4 ${value} ${value} ${value} ${value})`;
const LARGEST_FLOAT = 3.4e38;

/**
 * Rounds four values, and gives all ones for each that is defined. Infinity is made finite and -0 is made 0, so that the
 * difference of two equal copies has no bit set.
 */
const roundFour = (quarter: number) => `
  (block (result v128)
    (local.set $four (i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23
      (f32x4.demote_f64x2_zero ${load('exact', 32 * quarter)})
      (f32x4.demote_f64x2_zero ${load('exact', 32 * quarter + 16)})))
    (v128.store offset=${16 * quarter} ${get('rounded')}
      (f32x4.add ${everyLane(0)}
        (f32x4.pmax (f32x4.pmin ${get('four')} ${everyLane(LARGEST_FLOAT)}) ${everyLane(-LARGEST_FLOAT)})))
    (f32x4.eq ${get('four')} ${get('four')}))`;

const ROUND = `
  (func (export "round") ${params(['exact', 'exactEnd', 'rounded', 'defined'])} (local $four v128)
    ${repeatWhileBelow(
      'exact',
      'exactEnd',
      `(i32.store16 ${get('defined')} (i8x16.bitmask ${sixteenBytes(roundFour)}))
       ${advance('exact', 128)} ${advance('rounded', 64)} ${advance('defined', 2)}`,
    )})`;

const fourGaps = (quarter: number) => `(f32x4.sub ${load('left', 16 * quarter)} ${load('right', 16 * quarter)})`;

const COMPARE = `
  (func (export "compare") ${params(['left', 'leftEnd', 'right', 'rightStep', 'above', 'below'])} (local $gaps v128)
    ${repeatWhileBelow(
      'left',
      'leftEnd',
      `(local.set $gaps ${sixteenBytes(fourGaps)})
       (i32.store16 ${get('above')} (i8x16.bitmask (i8x16.gt_s ${get('gaps')} ${everyLane(0)})))
       (i32.store16 ${get('below')} (i8x16.bitmask ${get('gaps')}))
       ${advance('left', 64)} ${advance('right', get('rightStep'))} ${advance('above', 2)} ${advance('below', 2)}`,
    )})`;

const placeIn = (row: string) => `(i32.add ${get(row)} ${get('at')})`;
const flags = (row: string) => `(v128.load ${placeIn(row)})`;
/** Each bar gets the flag of the bar before it. */
const flagsBefore = (row: string) => `
  (v128.or
    (i64x2.shl ${flags(row)} (i32.const 1))
    (i64x2.shr_u (v128.load (i32.sub ${placeIn(row)} (i32.const 8))) (i32.const 63)))`;

const and = (a: string, b: string) => `(v128.and ${a} ${b})`;
const or = (a: string, b: string) => `(v128.or ${a} ${b})`;
const butNot = (a: string, b: string) => `(v128.andnot ${a} ${b})`;

/** A function over rows of flags, which writes its `results` in order. It returns whether the last has any flag set. */
function overRows(name: string, rows: string[], results: Record<string, string>): string {
  const stores = Object.entries(results).map(
    ([row, value]) => `(v128.store ${placeIn(row)} (local.tee $last ${value}))`,
  );
  const step = `${stores.join(' ')} (local.set $any ${or(get('any'), get('last'))}) ${advance('at', 16)}`;
  return `
    (func (export "${name}") ${params(['bytes', ...rows])} (result i32) (local $at i32) (local $last v128) (local $any v128)
      ${repeatWhileBelow('at', 'bytes', step)}
      (v128.any_true ${get('any')}))`;
}

const above = flags('above');
const below = flags('below');
const defined = flags('defined');
const equal = butNot(defined, or(above, below));
const crossTo = (side: string) => and(flags(side), butNot(flagsBefore('defined'), flagsBefore(side)));

const FIND_TIES = overRows('findTies', ['leftDefined', 'rightDefined', 'above', 'below', 'defined', 'ties'], {
  defined: and(flags('leftDefined'), flags('rightDefined')),
  above: and(above, defined),
  below: and(below, defined),
  ties: equal,
});

const OPERATORS = Object.entries({
  gt: above,
  gte: butNot(defined, below),
  lt: below,
  lte: butNot(defined, above),
  eq: equal,
  ne: or(above, below),
  cross_above: crossTo('above'),
  cross_below: crossTo('below'),
}).map(([name, holds]) => overRows(name, ['above', 'below', 'defined', 'into'], { into: holds }));

const KEEP_COMMON = overRows('keepCommon', ['from', 'into'], { into: and(flags('into'), flags('from')) });
const ADD_ALL = overRows('addAll', ['from', 'into'], { into: or(flags('into'), flags('from')) });

const entering = (side: string) => butNot(flags(`${side}Entry`), flags(`${side}Exit`));
const exiting = (side: string) => butNot(flags(`${side}Exit`), flags(`${side}Entry`));
const clashing = (side: string) => and(flags(`${side}Entry`), flags(`${side}Exit`));
const onlyLong = butNot(entering('long'), entering('short'));
const onlyShort = butNot(entering('short'), entering('long'));

const SIGNALS = {
  enter: or(onlyLong, onlyShort),
  enterShort: onlyShort,
  leaveLong: or(exiting('long'), onlyShort),
  leaveShort: or(exiting('short'), onlyLong),
  cancelled: or(or(clashing('long'), clashing('short')), and(entering('long'), entering('short'))),
};
const CANCEL = overRows(
  'cancel',
  ['longEntry', 'longExit', 'shortEntry', 'shortExit', ...Object.keys(SIGNALS)],
  SIGNALS,
);

const CANCEL_LONG = overRows('cancelLong', ['longEntry', 'longExit', 'enter', 'leaveLong', 'cancelled'], {
  enter: entering('long'),
  leaveLong: exiting('long'),
  cancelled: clashing('long'),
});

export const KERNEL_SOURCE = `
  (module
    (import "workspace" "memory" (memory 1))
    ${[ROUND, COMPARE, FIND_TIES, ...OPERATORS, KEEP_COMMON, ADD_ALL, CANCEL, CANCEL_LONG].join('\n')})`;
