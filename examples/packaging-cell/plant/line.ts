import type { Plant } from 'wago-sim';

const SCANS_TO_FILL = 3;
const SCANS_TO_CAP = 2;
/** Every seventh bottle is faulty, however well it was filled and capped. */
const FAULTY_EVERY = 7;

interface Bottle {
  readonly serial: number;
  dosed: number;
  capped: number;
}

const isFilled = ({ dosed }: Bottle) => dosed >= SCANS_TO_FILL;
const isCapped = ({ capped }: Bottle) => capped >= SCANS_TO_CAP;
const isGood = (bottle: Bottle) => isFilled(bottle) && isCapped(bottle) && bottle.serial % FAULTY_EVERY !== 0;

/** A conveyor through a filler, a capper and an inspection, each with room for one bottle. One tick is one scan. */
export default (plant: Plant) => {
  const conveyor = plant.read('conveyor_run');
  const dose = plant.read('filler_dose');
  const cap = plant.read('capper_actuate');
  const eject = plant.read('reject_eject');
  const torque = plant.read('torque');
  const starved = plant.read('starved');
  const atFiller = plant.drive('at_filler');
  const atCapper = plant.drive('at_capper');
  const atQc = plant.drive('at_qc');
  const fillerBusy = plant.drive('filler_busy');
  const capperBusy = plant.drive('capper_busy');
  const qcFail = plant.drive('qc_fail');
  const produced = plant.drive('produced');
  const rejected = plant.drive('rejected');
  const scanCount = plant.drive('scan_count');
  const faultyShipped = plant.drive('faulty_shipped');

  let filler: Bottle | undefined;
  let capper: Bottle | undefined;
  let qc: Bottle | undefined;
  let serial = 0;

  /** Downstream first, so that each bottle finds the room that the one ahead has left. */
  const moveBottles = () => {
    if (qc) produced.value++;
    if (qc && !isGood(qc)) faultyShipped.value++;
    qc = undefined;
    if (capper && isCapped(capper)) [qc, capper] = [capper, undefined];
    if (filler && isFilled(filler) && !capper) [capper, filler] = [filler, undefined];
    if (!filler && !starved.value) filler = { serial: ++serial, dosed: 0, capped: 0 };
  };

  return () => {
    if (dose.value && filler) filler.dosed++;
    if (cap.value && capper) capper.capped++;
    if (eject.value && qc) {
      rejected.value++;
      qc = undefined;
    }
    if (conveyor.value && torque.value) moveBottles();

    atFiller.value = filler !== undefined;
    atCapper.value = capper !== undefined;
    atQc.value = qc !== undefined;
    fillerBusy.value = filler !== undefined && !isFilled(filler);
    capperBusy.value = capper !== undefined && !isCapped(capper);
    qcFail.value = qc !== undefined && !isGood(qc);
    scanCount.value++;
  };
};
