export const LIMITS = {
  /** Words, numbers and signs in a file, or in one object of an XML file. */
  tokens: 1_500_000,
  xmlElements: 1_000_000,
  /** Statements, brackets or types inside one another. */
  nesting: 100,
  operatorsInExpression: 500,
  branchesInIf: 1000,
  /** Elementary values in one variable, and in all globals and programs together. */
  values: 4_000_000,
  stringLength: 65_535,
  loopIterationsInScan: 10_000_000,
  recursionDepth: 200,
  problemsShown: 25,
} as const;
