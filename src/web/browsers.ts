import type { WebSocket } from 'ws';

/** With more than this waiting for it, a browser is sent nothing until it has caught up. */
const MOST_BYTES_WAITING = 256 * 1024;
const PING_EVERY_MS = 20_000;
const GOING_AWAY = 1001;
const SESSION_ENDED = 4401;

export interface Visitor {
  readonly readOnly: boolean;
  loggedIn(): boolean;
}

interface Browser extends Visitor {
  readonly socket: WebSocket;
  /** It has had every change since its last whole picture. */
  inStep: boolean;
  heard: boolean;
}

const encode = (messages: readonly string[]): Buffer[] => messages.map((message) => Buffer.from(message));

/** The open WebSockets. Each message is serialised once, and every browser is sent the same bytes. */
export class Browsers {
  private readonly all = new Set<Browser>();
  private readonly pinging = setInterval(() => this.ping(), PING_EVERY_MS);

  get count(): number {
    return this.all.size;
  }

  /** Whether somebody who could answer a prompt is being kept up to date. */
  get hasOperator(): boolean {
    return [...this.all].some(({ readOnly, inStep }) => inStep && !readOnly);
  }

  add(socket: WebSocket, visitor: Visitor): void {
    const browser = { ...visitor, socket, inStep: false, heard: true };
    this.all.add(browser);
    socket.on('close', () => this.all.delete(browser));
    socket.on('error', () => socket.terminate());
    socket.on('pong', () => {
      browser.heard = true;
    });
  }

  /** Sends `changes`; but to a browser that is new or had fallen behind, the `whole` picture as it is after them. */
  broadcast(changes: readonly string[], whole: () => string[]): void {
    const changed = encode(changes);
    let complete: Buffer[] | undefined;
    for (const browser of this.all) {
      const { socket, inStep } = browser;
      browser.inStep = socket.bufferedAmount <= (inStep ? MOST_BYTES_WAITING : 0);
      if (!browser.inStep) continue;
      if (!inStep) complete ??= encode(whole());
      for (const bytes of inStep ? changed : complete!) socket.send(bytes, { binary: false });
    }
  }

  dismissLoggedOut(): void {
    for (const { socket, loggedIn } of this.all) if (!loggedIn()) socket.close(SESSION_ENDED, 'the session has ended');
  }

  /** What has been sent still arrives: the system delivers it before the end of the connection. */
  close(): void {
    clearInterval(this.pinging);
    for (const { socket } of this.all) {
      socket.close(GOING_AWAY);
      socket.terminate();
    }
  }

  private ping(): void {
    this.dismissLoggedOut();
    for (const browser of this.all) {
      if (browser.heard) browser.socket.ping();
      else browser.socket.terminate();
      browser.heard = false;
    }
  }
}
