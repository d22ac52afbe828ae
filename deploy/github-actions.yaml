# Copy to .github/workflows/fat.yaml in a project that has wago-sim in its package.json.
name: Factory acceptance test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  fat:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 26, cache: npm }
      - run: npm ci
      - run: npx wago-sim run . --out fat --pdf
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: fat, path: fat }
