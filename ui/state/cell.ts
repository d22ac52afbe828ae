import { useLayoutEffect, useReducer } from 'preact/hooks';

/** A value that says when it changes, so that only what shows it is drawn again. */
export class Cell<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    if (Object.is(value, this.current)) return;
    this.current = value;
    for (const listener of this.listeners) listener(value);
  }

  /** Returns what ends the listening. */
  listen(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, redraw] = useReducer((count: number, _: Value) => count + 1, 0);
  useLayoutEffect(() => cell.listen(redraw), [cell]);
  return cell.value;
}

/** A cell that this browser keeps from one visit to the next. */
export function rememberedCell<Value>(name: string, initial: Value): Cell<Value> {
  const key = `wago-sim.1.${name}`;
  const stored = localStorage.getItem(key);
  const cell = new Cell<Value>(stored === null ? initial : JSON.parse(stored));
  cell.listen((value) => localStorage.setItem(key, JSON.stringify(value)));
  return cell;
}
