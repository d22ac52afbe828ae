import { UserError } from '../core/errors.ts';
import type { PersonsAnswer } from '../core/events.ts';

/** What a scenario asks of a person. */
export interface Prompt {
  readonly id: number;
  readonly text: string;
  /** A `confirm` is decided by yes or no. An `until` ends by itself; a yes only puts a name to the deed. */
  readonly kind: 'confirm' | 'until';
  readonly until?: string;
  /** When it times out, on the bench's clock. */
  readonly deadlineMs: number;
}

/** A prompt on the desk, and what has come of it. */
export interface Question {
  readonly prompt: Prompt;
  answer: PersonsAnswer | undefined;
  /** Whether it has been put before anybody who could answer. */
  seen: boolean;
}

/** A way to reach people: a terminal, the console, the browsers. */
export interface Attendant {
  asked?(prompt: Prompt): void;
  /** It was answered, came true, timed out or was cut off. */
  settled?(prompt: Prompt, answer: PersonsAnswer | undefined): void;
}

/** Where a scenario's prompts meet the people who answer them. Each bench has one. */
export class PromptDesk {
  /** Whether the scenario has a step that will ask somebody. */
  needed = false;
  private readonly questions = new Map<number, Question>();
  private readonly attendants = new Set<Attendant>();
  // Far apart from desk to desk, so that a late click cannot answer the next scenario's question.
  private lastId = Math.floor(Math.random() * 2 ** 40) * 2 ** 12;

  /** Oldest first. */
  get open(): Prompt[] {
    return [...this.questions.values()].map(({ prompt }) => prompt);
  }

  get waiting(): boolean {
    return this.questions.size > 0;
  }

  get attended(): boolean {
    return this.attendants.size > 0;
  }

  /** Returns what leaves the desk again. A prompt with no attendant is ERROR. */
  attend(attendant: Attendant): () => void {
    this.attendants.add(attendant);
    return () => void this.attendants.delete(attendant);
  }

  /** An attendant calls this once a person has the open prompts in front of them. */
  noteSeen(): void {
    for (const question of this.questions.values()) question.seen = true;
  }

  /** The first no stands, and so does the first yes to a `confirm`. */
  answer(id: number, reply: Omit<PersonsAnswer, 'time'>): void {
    const question = this.questions.get(id);
    if (!question) throw new UserError('that prompt is no longer open');
    question.seen = true;
    question.answer = { ...reply, time: new Date().toISOString() };
    if (reply.answer === 'no' || question.prompt.kind === 'confirm') this.withdraw(question);
  }

  ask(terms: Omit<Prompt, 'id'>): Question {
    const question = { prompt: { id: ++this.lastId, ...terms }, answer: undefined, seen: false };
    this.questions.set(question.prompt.id, question);
    for (const attendant of this.attendants) attendant.asked?.(question.prompt);
    return question;
  }

  withdraw({ prompt, answer }: Question): void {
    if (!this.questions.delete(prompt.id)) return;
    for (const attendant of this.attendants) attendant.settled?.(prompt, answer);
  }

  withdrawAll(): void {
    for (const question of this.questions.values()) this.withdraw(question);
  }
}
