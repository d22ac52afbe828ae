# yaml-language-server: $schema=../../schemas/scenario.schema.json
# What every scenario shares: the plant, the operator's panel, and what must always hold.
include: plant.yaml

inputs:
  command: { type: plc, at: "%MW0", description: The PackML command to send }
  command_request: { type: plc, at: "%QX0.0", description: Sends it }
  reset_button: { type: plc, at: "%QX0.1", description: Asks for the safety reset }

outputs:
  state: { type: plc, at: "%QW0", description: The PackML state }
  stop_reason: { type: plc, at: "%QW1", description: "1 guard, 2 link, 3 safety chain, 4 operator" }
  alarm_count: { type: plc, at: "%QW2" }
  link_fault: { type: plc, at: "%QX0.2" }
  command_refused: { type: plc, at: "%QX0.3", description: The last command was refused }

packml: { state: state, command: command, requirement: SR-10 }

oee:
  producing: { state: Execute, torque: ON }
  good: produced
  scrap: rejected
  ideal_cycle_time: 150ms # the slowest station: the filler takes 3 scans

work_unit:
  path: [Enterprise, Site, Packaging, BottlingLine1, PackagingCell]
  equipment_modules: [Infeed, Filler, Capper, QCStation, Outfeed]
  stop_reason: stop_reason
  alarm_count: alarm_count
  starved: starved
  speed_setpoint: 400 # bottles a minute
  recipe: 1
  recipes: { 1: 500 ml still water }
  commands: { CntrlCmd: command, CmdChangeRequest: command_request }

# Over a network the state and the outputs arrive up to a poll apart, so only a disagreement that lasts is a fault.
variables: { straying: 0 }
plant:
  stray_motion:
    type: motor
    run: (conveyor_run OR filler_dose OR capper_actuate OR reject_eject) AND state <> 6
    start_delay: 100ms
    running: straying

invariants:
  - { name: no faulty bottle is shipped, require: { faulty_shipped: 0 }, requirement: SR-13 }
  - name: nothing moves outside Execute
    when: { state: "!= Execute" }
    require: { straying: 0 }
    requirement: SR-09

macros:
  send:
    params: [name]
    steps:
      - set: { command: $name, command_request: ON }
  start:
    - { wait_until: { safety_ok: ON, link_fault: OFF }, timeout: 1s, label: the cell is ready }
    - wait: 200ms
    - { macro: send, with: { name: Clear } }
    - { wait_until: { state: Stopped }, timeout: 1s, label: Clear leads to Stopped }
    - { macro: send, with: { name: Reset } }
    - { wait_until: { state: Idle }, timeout: 1s, label: Reset leads to Idle }
    - { macro: send, with: { name: Start } }
    - { wait_until: { state: Execute }, timeout: 1s, label: Start leads to Execute }
