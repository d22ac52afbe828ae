# yaml-language-server: $schema=../../schemas/scenario.schema.json
# The cell as a controller finds it: the I/O and the plant behind it.
node: node.yaml
timing: { tick: 50ms }
plc: { program: [generated/declarations.st, generated/packml.st, control], io_base: 100 }

inputs:
  at_filler: { type: di, code: at_filler, description: A bottle is at the filler }
  at_capper: { type: di, code: at_capper, description: A bottle is at the capper }
  at_qc: { type: di, code: at_qc, description: A bottle is at the inspection }
  filler_busy: { type: di, code: filler_busy, description: The bottle there is not full yet }
  capper_busy: { type: di, code: capper_busy, description: The bottle there is not capped yet }
  qc_fail: { type: di, code: qc_fail, description: The bottle there is faulty }
  safety_ok: { type: di, code: safety_ok, description: The safety relay allows torque }
  guard_closed: { type: di, code: guard_closed, description: The guard is closed }
  produced: { type: ai, code: produced, signed: false, wrap: true, unit: bottles, description: Left by the outfeed }
  rejected: { type: ai, code: rejected, signed: false, wrap: true, unit: bottles, description: Ejected }
  scan_count: { type: ai, code: scan_count, signed: false, wrap: true, description: "The plant's heartbeat" }

outputs:
  conveyor_run: { type: do, code: conveyor_run, description: Conveyor }
  filler_dose: { type: do, code: filler_dose, description: Filling valve }
  capper_actuate: { type: do, code: capper_actuate, description: Capping head }
  reject_eject: { type: do, code: reject_eject, description: Ejector }
  safety_reset: { type: do, code: safety_reset, description: Reset request to the safety relay }

variables: { guard_open: 0, starved: 0, torque: 1, faulty_shipped: 0 }

plugins: [plant/safety-chain.ts, plant/line.ts]
