name: further_trickle
description: A time is given only for a net inflow of more than 0.5 L/s
include: [../include/field.yaml]

# 0.1 m under the weir there is room for 12 000 L.
sequence:
  - set: { mode: 2, level: 5900, inflow: 0.5 }
  - assert: { time_to_spill: 32767, for: 8min, label: 0.5 L/s gives no time }
  - set: inflow = 0.6
  - assert: { time_to_spill: 23000..24000, within: 3s, label: a little more gives nearly 24000 s }
