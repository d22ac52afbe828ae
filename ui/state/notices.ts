import { Cell } from './cell.ts';

export interface Notice {
  kind: 'done' | 'refused';
  text: string;
}

const SHOWN_MS = { done: 4000, refused: 12_000 };
const MOST = 3;

export class Notices {
  readonly list = new Cell<Notice[]>([]);

  show(kind: Notice['kind'], text: string): void {
    const notice = { kind, text };
    this.list.set([...this.list.value.filter((other) => other.text !== text), notice].slice(-MOST));
    setTimeout(() => this.dismiss(notice), SHOWN_MS[kind]);
  }

  dismiss(notice: Notice): void {
    this.list.set(this.list.value.filter((other) => other !== notice));
  }
}
