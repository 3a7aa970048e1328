// The WebAssembly that reads a block of CSV lines. csv-block.ts says what each function does.
// The build ships only its bytes. Unlike JavaScript it is fast from its first line, which a fresh process needs.
import loadWabt from 'wabt';
import { CELL_ENDS, EXACT_DIGITS, LINE_ENDS, NUMBERS, POWERS_OF_TEN, REJECTED } from './scanner-memory.ts';

const MAX_PLAIN_DIGITS = 30;

const get = (name: string) => `(local.get $${name})`;
const int = (value: number) => `(i32.const ${value})`;
const locals = (kind: string, names: string[]) => names.map((name) => `(${kind} $${name} i32)`).join(' ');
const increase = (name: string) => `(local.set $${name} (i32.add ${get(name)} ${int(1)}))`;
/** The byte at which an array's item starts. */
const item = (index: string, itemBytes: number) => `(i32.mul ${index} ${int(itemBytes)})`;
const is = (character: string) => `(i32.eq ${get('code')} ${int(character.charCodeAt(0))})`;

const READ_CODE = `(local.set $code (i32.load16_u ${item(get('at'), 2)}))`;
const ENDS_CELL = `(i32.or (i32.eq ${get('code')} ${get('separator')}) ${is('\n')})`;

/** Moves over digits and one point. Sets `digits` to them as a whole number, and `point` to where that is, or to -1. */
const READ_DIGITS = `
  (local.set $digits (i64.const 0))
  (local.set $point ${int(-1)})
  (loop $characters
    ${READ_CODE}
    (if (i32.lt_u (local.tee $digit (i32.sub ${get('code')} ${int('0'.charCodeAt(0))})) ${int(10)}) (then
      (local.set $digits (i64.add (i64.mul ${get('digits')} (i64.const 10)) (i64.extend_i32_u ${get('digit')})))
      ${increase('at')}
      (br $characters)))
    (if (i32.and ${is('.')} (i32.lt_s ${get('point')} ${int(0)})) (then
      (local.set $point ${get('at')})
      ${increase('at')}
      (br $characters))))`;

/** The number from `first` to before `last`. It is NaN with no digit, with too many, or with a point at either end. */
const VALUE = `
  (block $value (result f64)
    (local.set $count (i32.sub (i32.sub ${get('last')} ${get('first')}) (i32.ge_s ${get('point')} ${int(0)})))
    (local.set $decimals (i32.sub (i32.sub ${get('last')} ${get('point')}) ${int(1)}))
    (drop (br_if $value (f64.const nan)
      (i32.or
        (i32.or (i32.eqz ${get('count')}) (i32.gt_u ${get('count')} ${int(MAX_PLAIN_DIGITS)}))
        (i32.or (i32.eq ${get('point')} ${get('first')}) (i32.eqz ${get('decimals')})))))
    (if (i32.gt_u ${get('count')} ${int(EXACT_DIGITS)}) (then
      (br $value (call $readLongNumber ${get('first')} ${get('last')}))))
    (f64.div
      (f64.convert_i64_s ${get('digits')})
      (f64.load offset=${POWERS_OF_TEN}
        ${item(`(select ${get('decimals')} ${int(0)} (i32.ge_s ${get('point')} ${int(0)}))`, 8)})))`;

/** Sets `value`, and leaves `at` on the character that ends the cell. */
const READ_CELL = `
  (local.set $first ${get('at')})
  ${READ_DIGITS}
  (local.set $last ${get('at')})
  (if ${is('\r')} (then
    ${increase('at')}
    ${READ_CODE}
    (if (i32.eqz ${is('\n')}) (then (local.set $last ${get('first')})))))
  (if ${ENDS_CELL}
    (then (local.set $value ${VALUE}))
    (else
      (local.set $value (f64.const nan))
      (loop $rest ${increase('at')} ${READ_CODE} (br_if $rest (i32.eqz ${ENDS_CELL})))))`;

const SCAN = `
  (func (export "scan") ${locals('param', ['end', 'separator', 'width', 'maxLines'])} (result i32)
    ${locals('local', ['at', 'line', 'column', 'cell', 'code', 'first', 'last', 'point', 'digit', 'count', 'decimals'])}
    (local $digits i64) (local $value f64)
    (loop $lines
      (local.set $column ${int(0)})
      (loop $cells
        ${READ_CELL}
        (if (i32.lt_u ${get('column')} ${get('width')}) (then
          (local.set $cell (i32.add (i32.mul ${get('column')} ${get('maxLines')}) ${get('line')}))
          (f64.store offset=${NUMBERS} ${item(get('cell'), 8)} ${get('value')})
          (i32.store offset=${CELL_ENDS} ${item(get('cell'), 4)} ${get('at')})))
        ${increase('column')}
        ${increase('at')}
        (br_if $cells (i32.eqz ${is('\n')})))
      (i32.store offset=${LINE_ENDS} ${item(get('line'), 4)} (i32.sub ${get('at')} ${int(1)}))
      (i32.store8 offset=${REJECTED} ${get('line')} (i32.ne ${get('column')} ${get('width')}))
      ${increase('line')}
      (br_if $lines (i32.and (i32.lt_u ${get('at')} ${get('end')}) (i32.lt_u ${get('line')} ${get('maxLines')}))))
    ${get('line')})`;

const numberIn = (column: string) =>
  `(f64.load offset=${NUMBERS} ${item(`(i32.add ${get(column)} ${get('line')})`, 8)})`;

const REQUIRE_ORDER = `
  (func (export "requireOrder") ${locals('param', ['lower', 'higher', 'lines'])} (local $line i32)
    (loop $lines
      (if (i32.eqz (f64.le ${numberIn('lower')} ${numberIn('higher')})) (then
        (i32.store8 offset=${REJECTED} ${get('line')} ${int(1)})))
      ${increase('line')}
      (br_if $lines (i32.lt_u ${get('line')} ${get('lines')}))))`;

const SOURCE = `
  (module
    (import "workspace" "memory" (memory 1))
    (import "workspace" "readLongNumber" (func $readLongNumber (param i32 i32) (result f64)))
    ${SCAN}
    ${REQUIRE_ORDER})`;

export const binary: Uint8Array = (await loadWabt()).parseWat('scanner.wat', SOURCE).toBinary({}).buffer;
