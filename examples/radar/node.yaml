# yaml-language-server: $schema=../../schemas/node.schema.json
# Ten modules behind one gateway. The unit numbers stand for their RS-485 addresses.
name: radar
device: adam-4000
modules:
  # Transmitter
  - { article: ADAM-4051, unit_id: 1, names: [interlock_ok, tx_powered, tx_warm, radiating] }
  - { article: ADAM-4024, unit_id: 2, range: 4-20mA, names: [~, ~, ~, ~, hv_demand] }
  - { article: ADAM-4069, unit_id: 3, names: [tx_on, tx_off, radiate_on, radiate_off] }
  - { article: ADAM-4117, unit_id: 4, range: 0-10V, names: [high_voltage] }
  # Antenna
  - { article: ADAM-4051, unit_id: 11, names: [antenna_turning] }
  - { article: ADAM-4024, unit_id: 12, range: 4-20mA, names: [~, ~, ~, ~, speed_demand] }
  - { article: ADAM-4069, unit_id: 13, names: [antenna_run] }
  - { article: ADAM-4117, unit_id: 14, range: 0-10V, names: [antenna_speed] }
  # Receiver
  - { article: ADAM-4150, unit_id: 21, names: [rfe_powered, ~, ~, ~, ~, ~, ~, rfe_on, rfe_off] }
  # Power and the operator's panel
  - article: ADAM-4055
    unit_id: 31
    names: [radar_powered, start_button, stop_button, ~, ~, ~, ~, ~, radar_on, radar_off, alarm]

# The radar latches each command on its rising edge.
pairs:
  - { name: radar, on: radar_on, off: radar_off, wins: off }
  - { name: rfe, on: rfe_on, off: rfe_off, wins: off }
  - { name: tx, on: tx_on, off: tx_off, wins: off }
  - { name: radiate, on: radiate_on, off: radiate_off, wins: off }
