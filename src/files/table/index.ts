export { bareName, foldName } from './header.ts';
export { CellError, type DecimalMark, NumberReader, parseCode, parseLoneNumber } from './numbers.ts';
export { loadSheets, loadSheetsSync, type Sheet, type SheetRow } from './sheets.ts';
export { type Rows, Table, type TableOptions } from './table.ts';
