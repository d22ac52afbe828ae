/** A saved setting, if its register could hold it. */
export const retainedWord = (saved: number | undefined, most = 0xffff): number | undefined =>
  saved !== undefined && Number.isInteger(saved) && saved >= 0 && saved <= most ? saved : undefined;
