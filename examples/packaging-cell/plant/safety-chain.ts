import type { Plant } from 'wago-sim';

/** The safety relay. An open guard takes the torque away, and only a fresh reset with the guard closed gives it back. */
export default (plant: Plant) => {
  const guardOpen = plant.read('guard_open');
  const reset = plant.read('safety_reset');
  const torque = plant.drive('torque');
  const safetyOk = plant.drive('safety_ok');
  const guardClosed = plant.drive('guard_closed');
  let wasResetting = false;

  return () => {
    if (guardOpen.value) torque.value = false;
    else if (reset.value && !wasResetting) torque.value = true;
    wasResetting = reset.value !== 0;
    safetyOk.value = torque.value;
    guardClosed.value = !guardOpen.value;
  };
};
