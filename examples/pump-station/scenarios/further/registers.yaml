name: further_registers
description: The SCADA system is shown the flows, the spill, and each pump's own bits
include: [../include/field.yaml]

outputs:
  running1: { type: plc, at: "%QX0.3" }
  running2: { type: plc, at: "%QX0.4" }
  running3: { type: plc, at: "%QX0.5" }
  tripped2: { type: plc, at: "%QX1.5" }
  tripped3: { type: plc, at: "%QX1.6" }
  shown_inflow: { type: plc, at: "%QW1", scale: 0.1, unit: L/s }
  shown_discharge: { type: plc, at: "%QW2", scale: 0.1, unit: L/s }

macros:
  runs_and_trips:
    params: [pump]
    steps:
      - assert: { "running$pump": ON, "tripped$pump": OFF, within: 1s, label: "pump $pump is shown running" }
      - set: thermal_ok$pump = OFF
      - assert: { "running$pump": OFF, "tripped$pump": ON, within: 1s, label: "pump $pump is shown tripped" }
      - set: thermal_ok$pump = ON

sequence:
  - set: { inflow: 80, discharge: 95.5 }
  - assert: { shown_inflow: 80, shown_discharge: 95.5, within: 1s, label: the flows are shown in tenths }
  - assert: { time_to_spill: 32767, time_to_high_high: 32767, label: a falling level gives neither time }
  - set: { inflow: -100, discharge: 3276.7 }
  - assert: { net_inflow: -32768, within: 5s, for: 5s, label: a net flow too large for its register keeps its sign }
  - set: spilling = ON
  - assert: { spill: ON, alarms: 0x0008, within: 1s, label: a spill has its own bits }

  - set: { spilling: OFF, level: 4100 }
  - { macro: runs_and_trips, with: { pump: 1 } }
  - { macro: runs_and_trips, with: { pump: 2 } }
  - { macro: runs_and_trips, with: { pump: 3 } }
  - assert: { station: 6, alarms: 0x0070, label: a station with no pump left is at fault }
  - { macro: send, with: { code: 1 } }
  - assert: { tripped1: OFF, tripped2: OFF, tripped3: OFF, within: 1s, label: command 1 resets every trip }
