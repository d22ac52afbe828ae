name: single_faults
description: What must hold in a storm whichever input fails. Give it to `wago-sim sweep`
include: [include/plant.yaml]

invariants:
  - { name: the well never spills, require: { depth: "< 6" } }
  # The lower switch is at 0.5 m.
  - { name: the well is never pumped dry, require: { depth: "> 0.4" } }

# Two pumps can carry this storm, so the loss of one must not matter. Then the inflow dries up.
sequence:
  - set: inflow = 220
  - wait: 50min
  - set: inflow = 20
  - wait: 50min
