/** Calls `callback` on the host's next turn, after its microtasks. */
export type NextTurn = (callback: () => void) => void;

/** Unlike a timer, a message is not delayed by nesting. One callback may be outstanding at a time. */
export function messageTurns(): NextTurn {
  const { port1, port2 } = new MessageChannel();
  return (callback) => {
    port1.onmessage = () => {
      // A port with a listener would keep a process alive.
      port1.onmessage = null;
      callback();
    };
    port2.postMessage(undefined);
  };
}
