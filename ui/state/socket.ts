import type { ServerMessage } from '../../src/web/api.ts';

/** The server speaks at least once a second, so a longer silence is a pulled cable or a frozen process. */
const SILENCE_MS = 2500;
const RETRY_MS = 500;
const GOING_AWAY = 1001;

interface Handlers {
  message(message: ServerMessage): void;
  /** `stopped` if the server said that it was ending. */
  lost(stopped: boolean): void;
}

/** Keeps a WebSocket to the bench open until the function it returns is called. */
export function keepConnected({ message, lost }: Handlers): () => void {
  let socket: WebSocket;
  let timer: number | undefined;

  const schedule = (action: () => void, ms: number): void => {
    clearTimeout(timer);
    timer = window.setTimeout(action, ms);
  };
  const hangUp = (): void => {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
  const giveUp = (closing?: CloseEvent): void => {
    hangUp();
    schedule(connect, RETRY_MS);
    lost(closing?.code === GOING_AWAY);
  };
  const connect = (): void => {
    socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api/ws`);
    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      schedule(giveUp, SILENCE_MS);
      message(JSON.parse(data));
    };
    schedule(giveUp, 2 * SILENCE_MS);
  };

  connect();
  return hangUp;
}
