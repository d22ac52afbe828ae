# yaml-language-server: $schema=../../schemas/node.schema.json
name: cell_node
device: wago-750-362
watchdog: { type: alternative, time: 1s }
modules:
  - article: DI_8
    names: [at_filler, at_capper, at_qc, filler_busy, capper_busy, qc_fail, safety_ok, guard_closed]
  - { article: DO_8, names: [conveyor_run, filler_dose, capper_actuate, reject_eject, safety_reset] }
  - { article: AI_2, names: [produced, rejected] }
  - { article: AI_2, names: [scan_count] }
