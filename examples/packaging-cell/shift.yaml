# yaml-language-server: $schema=../../schemas/scenario.schema.json
# A shift of 600 scans, with an operator at the panel. Scan N is at N x 50 ms, and sees a step from the scan before.
include: cell.yaml
plugins: [plant/operator.ts]
until: 29.95s
