# yaml-language-server: $schema=../../schemas/scenario.schema.json
# What every scenario shares: the signals, the radar, and what must always hold.
node: node.yaml
timing: { tick: 50ms }
plc: { program: control.st }

inputs:
  interlock_ok: { type: di, code: interlock_ok, initial: ON, description: The radome's door is shut }
  radar_powered: { type: di, code: radar_powered }
  rfe_powered: { type: di, code: rfe_powered }
  tx_powered: { type: di, code: tx_powered }
  tx_warm: { type: di, code: tx_warm }
  radiating: { type: di, code: radiating }
  antenna_turning: { type: di, code: antenna_turning }
  high_voltage: { type: ai, code: high_voltage, range: [0, 30], unit: kV }
  antenna_speed: { type: ai, code: antenna_speed, range: [0, 12], unit: rpm }

outputs:
  antenna_run: { type: do, code: antenna_run }
  hv_demand: { type: ao, code: hv_demand, range: [0, 30], unit: kV }
  speed_demand: { type: ao, code: speed_demand, range: [0, 12], unit: rpm }

plant:
  mains: { type: expression, input: radar, output: radar_powered }
  receiver: { type: expression, input: rfe AND radar, output: rfe_powered }
  transmitter: { type: expression, input: tx AND radar, output: tx_powered }
  heater: { type: motor, run: tx_powered, start_delay: 5s, running: tx_warm }
  supply: { type: lag, input: hv_demand * tx_powered, time_constant: 500ms, output: high_voltage }
  drive: { type: lag, input: speed_demand * antenna_run, time_constant: 1s, output: antenna_speed }
  encoder: { type: expression, input: antenna_speed > 1, output: antenna_turning }
  # The interlock is not wired into the beam, so only the program can stop it.
  beam: { type: expression, input: radiate AND tx_warm, output: radiating }

invariants:
  - { name: no beam from a standing antenna, when: { radiating: ON }, require: { antenna_turning: ON } }

macros:
  start:
    - { pulse: start_button, for: 200ms }
    - assert: { radiating: ON, from: OFF, within: 10s, label: the radar goes on the air }
