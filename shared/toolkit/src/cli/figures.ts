/** Keeps cents or so many significant digits, whichever says more. So whole numbers and small prices stay as they are. */
const rounding = (digits: number) =>
  new Intl.NumberFormat('en-US', {
    maximumFractionDigits: 2,
    maximumSignificantDigits: digits,
    roundingPriority: 'morePrecision',
    signDisplay: 'negative',
    useGrouping: false,
  });

const PRICE = rounding(8);
const AMOUNT = rounding(3);
const OTHER = rounding(6);

const PRICE_NAME = /(^|_)(price|open|high|low|close|last|bid|ask|mid|stop_loss|take_profit)$/;
const AMOUNT_NAME =
  /(^|_)(pct|bps|days|ratio|factor|sharpe|pnl|profit|loss|win|trade|expectancy|fees?|costs?|funding|paid|balance|equity|mae|mfe|runup|drawdown)$/;

/** An amount below this is what binary arithmetic left over, since no coin is divided so finely. */
const SMALLEST_AMOUNT = 1e-10;

/** A number rounded for people. Its key or column says how many digits matter. */
export function formatFigure(name: string, figure: number): string {
  if (PRICE_NAME.test(name)) return PRICE.format(figure);
  if (AMOUNT_NAME.test(name)) return AMOUNT.format(Math.abs(figure) < SMALLEST_AMOUNT ? 0 : figure);
  return OTHER.format(figure);
}
