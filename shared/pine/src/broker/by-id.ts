/** Up to this many ids stay in the table once they are vacant. */
const MAX_IDS_KEPT = 32;

/**
 * Values by an order's id. Most scripts use a few ids again and again, and V8 rebuilds a `Map` whenever a deletion
 * empties it, which took longer than the fill. So while there are few ids, a vacant one stays.
 */
export class ById<Value> {
  size = 0;
  private readonly table = new Map<string, Value | undefined>();

  get(id: string): Value | undefined {
    return this.table.get(id);
  }

  set(id: string, value: Value): void {
    if (this.table.get(id) === undefined) this.size++;
    this.table.set(id, value);
  }

  delete(id: string): void {
    if (this.table.get(id) === undefined) return;
    this.size--;
    if (this.table.size > MAX_IDS_KEPT) this.table.delete(id);
    else this.table.set(id, undefined);
  }

  /** In no set order. */
  values(): Value[] {
    const values: Value[] = [];
    for (const value of this.table.values()) if (value !== undefined) values.push(value);
    return values;
  }
}
