import type { Plant } from 'wago-sim';

/** By PackML's numbers: Clear when Aborted, Reset when Stopped, and Start when Idle. */
const NEXT_COMMAND = new Map([
  [9, 9],
  [2, 1],
  [4, 2],
]);

/** An operator who never hesitates, and so loses no more time than the restart itself takes. */
export default (plant: Plant) => {
  const state = plant.read('state');
  const safetyOk = plant.read('safety_ok');
  const guardClosed = plant.read('guard_closed');
  const command = plant.drive('command');
  const request = plant.drive('command_request');
  const resetButton = plant.drive('reset_button');

  return () => {
    resetButton.value = guardClosed.value && !safetyOk.value;
    const next = NEXT_COMMAND.get(state.value);
    if (next === undefined || !safetyOk.value) return;
    command.value = next;
    request.value = true;
  };
};
