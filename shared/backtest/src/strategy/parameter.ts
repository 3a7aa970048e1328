/** A number, or a name such as `close`. */
export type Value = number | string;

/** Values by parameter id. A parameter that is left out keeps the value that the source gives it. */
export type Values = Readonly<Record<string, Value>>;

/** Something in a strategy that a caller may set, or a sweep may vary. */
export interface Parameter {
  /** The same for every spelling of its name. */
  id: string;
  /** Whether a new value means computing series again. A sweep changes such parameters least often. */
  isCostly: boolean;
  /** Refuses a value that the parameter cannot take. */
  check(value: Value): void;
}
