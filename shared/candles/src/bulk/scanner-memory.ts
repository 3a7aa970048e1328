// How the scanner's memory is laid out. Each place is in bytes, and cells are stored column by column.

export const BLOCK_CHARACTERS = 1 << 15;
export const BLOCK_CELLS = 1 << 13;
/** A double holds this many digits exactly. Dividing them by a power of ten then rounds once, as `Number` does. */
export const EXACT_DIGITS = 15;

/** The text is at 0, as UTF-16, with room for a last line feed. */
export const NUMBERS = 2 * BLOCK_CHARACTERS + 8;
export const POWERS_OF_TEN = NUMBERS + 8 * BLOCK_CELLS;
/** The index of the separator or line feed that ends each cell, and of the one that ends each line. */
export const CELL_ENDS = POWERS_OF_TEN + 8 * (EXACT_DIGITS + 1);
export const LINE_ENDS = CELL_ENDS + 4 * BLOCK_CELLS;
/** One byte a line, which is 1 if the line cannot be taken in bulk. */
export const REJECTED = LINE_ENDS + 4 * BLOCK_CELLS;
export const MEMORY_BYTES = REJECTED + BLOCK_CELLS;
