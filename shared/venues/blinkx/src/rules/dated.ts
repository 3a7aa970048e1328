/** A rule's values, newest first, each with the date in IST from which it holds. */
export type Dated<Value> = [from: string, value: Value][];

export const startOfDate = (date: string) => Date.parse(`${date}T00:00+05:30`);

/** Makes a function that gives the value in force at a time. The oldest value also stands for any earlier date. */
export function inForce<Value>(table: Dated<Value>): (time: number) => Value {
  const rows = table.map(([date, value]) => ({ from: startOfDate(date), value }));
  return (time) => rows.reduceRight((older, row) => (row.from <= time ? row : older)).value;
}
