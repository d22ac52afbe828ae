import { describe, expect, test } from 'vitest';
import { problems, program, start } from './plc.ts';

const VARIABLES =
  'i : INT; d : DINT; r : REAL; b : BOOL; s : STRING; t : TON; a : ARRAY[1..3] OF INT; m : Mode; p : POINTER TO INT;';
const OTHERS = `TYPE Mode : (Off, Auto); Door : (Open, Off); END_TYPE VAR_GLOBAL CONSTANT TOP : INT := 3; END_VAR
FUNCTION Swap : INT VAR_IN_OUT x : INT; END_VAR VAR_INPUT y : INT; END_VAR END_FUNCTION`;

/** Each line is code, `|`, and the one problem that it gives. */
function refuses(lines: string, toSource: (code: string) => string, prefix: string): void {
  const cases = lines.trim().split(/\s*\n\s*/);
  test.each(cases.map((line) => line.split(' | ')))('%s', (code, message) => {
    expect(problems(toSource(code!))).toEqual([prefix + message]);
  });
}

const inBody = (lines: string) => refuses(lines, (body) => program(VARIABLES, body, OTHERS), 'main.st:3:');

describe('syntax', () =>
  inBody(`
    i := 1 d := 2; | 7: expected ";" but found "d"
    i = 1; | 3: expected ":=" but found "="
    i := (1 + ; | 11: expected a value but found ";"
    IF b i := 1; END_IF; | 6: expected THEN but found "i"
    IFF b THEN i := 1; END_IF; | 5: expected ":=" but found "b"
    IF b THEN i := 1; ELSEIF b THEN i := 2; END_IF; | 26: expected ":=" but found "b"
    WHILE b DO i := 1; END_IF; | 20: expected END_WHILE but found "END_IF"
    END_FOR; | 1: expected a statement or END_PROGRAM but found "END_FOR"
    b := i != 1; | 8: the character "!" has no meaning here
    i := 16#GG; | 6: 16#GG is not a valid number
    t.PT := T#5; | 9: T#5 is not a valid TIME
    b := D#2023-02-29 > D#2023-01-01; | 6: D#2023-02-29 is not a valid DATE
    s := 'open; | 6: this string is not closed on its line
    (* never closed | 1: this comment is never closed with *); comments inside it need their own`));

describe('names and types', () =>
  inBody(`
    IF TOPP > 1 THEN i := TOPP; END_IF | 4: unknown name "TOPP"; did you mean "TOP"?
    i := Swop(i, 1); | 6: unknown function or block "Swop"; did you mean "Swap"?
    b := t.QQ; | 8: TON has no "QQ"; did you mean "Q"?
    i := d; | 6: expected INT, but "d" is DINT; convert it with DINT_TO_INT
    i := r * 2; | 6: expected INT, but "r * 2" is REAL; convert it with REAL_TO_INT
    i := 1.5; | 6: expected INT, but "1.5" is a real number
    i := 32768; | 6: 32768 does not fit INT, which holds -32768 to 32767
    IF i THEN END_IF | 4: expected BOOL, but "i" is INT; convert it with INT_TO_BOOL
    t(PT := 5); | 9: expected TIME, but "5" is an integer
    i := i + b; | 6: "+" cannot combine INT and BOOL
    r := r MOD 2; | 6: "MOD" cannot combine REAL and an integer
    b := i = s; | 6: "=" cannot combine INT and STRING
    m := Open; | 6: expected Mode, but "Open" is Door
    m := 1; | 6: expected Mode, but "1" is an integer
    i := Off; | 6: "Off" is a value of several types; write Mode#Off or Door#Off
    i := INT_TO_INT(d); | 17: expected INT, but "d" is DINT; convert it with DINT_TO_INT
    i := a[TOP + 1]; | 8: the index 4 is outside 1..3
    i := a[1, 2]; | 6: "a" takes 1 index, not 2
    b := i.16; | 6: INT has bits 0 to 15, not 16
    i := 1 / 0; | 6: this divides by zero
    b := %IX0.8; | 6: %IX0.8 is not an address; they run from %IX0.0 to %IX4095.7, and likewise for %Q and %M`));

describe('statements and calls', () =>
  inBody(`
    TOP := 1; | 1: "TOP" is a constant and cannot be changed
    t.Q := TRUE; | 1: "Q" is not an input of TON, so only that block can set it
    t; | 1: "t" alone does nothing; assign to it with := or call it with brackets
    EXIT; | 1: EXIT must be inside a loop
    CASE i OF 1..3: ; 2: ; END_CASE | 19: "2" repeats a value of an earlier label
    CASE i OF d: ; END_CASE | 11: a CASE label must be an integer constant, which "d" is not
    FOR r := 1 TO 2 DO END_FOR | 5: expected an integer variable to count with, but "r" is REAL
    TON(IN := b); | 1: TON is a type of block; declare an instance of it and call that
    t(INN := b); | 3: TON has no input "INN"; did you mean "IN"?
    t(Q := b); | 3: TON has no input "Q"; write Q => instead
    t(IN := b, IN := b); | 12: "IN" is given twice
    t(ET => i); | 3: expected INT, but "ET" is TIME; convert it with TIME_TO_INT
    b := t(); | 6: expected BOOL, but "t()" gives no value
    i := Swap(i); | 6: Swap takes 2 inputs, not 1
    i := Swap(y := 1); | 6: Swap needs a variable for its VAR_IN_OUT "x"
    i := Swap(i + 1, 1); | 11: expected a variable, but "i + 1" is not one
    i := Swap(d, 1); | 11: expected a variable of type INT, but "d" is DINT
    i := Swap(TOP, 1); | 11: "TOP" is a constant and cannot be changed
    i := LIMIT(1, 2); | 6: LIMIT takes 3 inputs, not 2`));

describe('what is refused by name', () =>
  inBody(`
    p := p + 1; | 6: pointer arithmetic is not supported
    i := p[1]; | 6: pointer arithmetic is not supported
    p := ADR(r); | 6: reinterpreting memory, here POINTER TO REAL as POINTER TO INT, is not supported
    d := ADR(i); | 6: reinterpreting memory, here POINTER TO INT as DINT, is not supported
    MEMCPY(p, p, 2); | 1: MEMCPY, which works on raw memory, is not supported
    i := SIZEOF(t); | 6: SIZEOF for TON, which depends on the layout of memory, is not supported
    JMP done; | 1: JMP or a jump label is not supported
    INITIAL_STEP idle: END_STEP | 1: a body in SFC is not supported
    t(EN := b); | 3: execution control with EN and ENO is not supported
    {IF defined (X)} i := 1; {END_IF} | 1: conditional compilation is not supported`));

describe('declarations', () =>
  refuses(
    `
    x, y : INTT; | 12: unknown type "INTT"; did you mean "INT"?
    x : INT; X : BOOL; | 14: "X" is declared twice
    x INT; | 7: expected ":" but found "INT"
    x : SINT := 200; | 17: 200 does not fit SINT, which holds -128 to 127
    x : ARRAY[1..2] OF INT := [1, 2, 3]; | 31: 3 values are too many for ARRAY[1..2] OF INT
    x : ARRAY[2..1] OF INT; | 15: the range 2..1 is empty
    x : ARRAY[1..100000, 1..100000] OF INT; | 9: an array can have at most 4000000 elements
    x : ARRAY[1..2000000] OF TON; | 5: "x" holds more than 4000000 values
    x : STRING(70000); | 16: a string holds 1 to 65535 characters, not 70000
    x AT %IW0 : DINT; | 10: DINT needs a %ID address, not %IW0
    x AT %QW8191 : ARRAY[0..1] OF INT; | 10: this array runs past the last address, %QW8191
    END_VAR VAR CONSTANT x : INT := y; y : INT := x; | 26: "x" is defined in terms of itself
    END_VAR VAR_EXTERNAL nowhere : INT; | 26: unknown global variable "nowhere"; there are none`,
    (variables) => program(variables, ''),
    'main.st:2:',
  ));

describe('blocks and configurations', () =>
  refuses(
    `
    FUNCTION_BLOCK B VAR inner : B; END_VAR | 16: B contains itself
    FUNCTION_BLOCK B EXTENDS B | 16: "B" is defined in terms of itself
    FUNCTION_BLOCK B FUNCTION_BLOCK b | 33: "b" is declared twice
    FUNCTION_BLOCK B EXTENDS A Go(); FUNCTION_BLOCK ABSTRACT A METHOD ABSTRACT Go | 16: B does not implement "Go" of A
    FUNCTION_BLOCK B EXTENDS A SUPER^(); METHOD Go : INT FUNCTION_BLOCK A Go(); METHOD Go | 45: the inputs, outputs and result in B must be those of "Go" of A
    FUNCTION_BLOCK B CONFIGURATION C PROGRAM p WITH t : Main; END_CONFIGURATION | 49: unknown task "t"; there are none
    FUNCTION_BLOCK B CONFIGURATION C PROGRAM p : Mian; END_CONFIGURATION | 46: unknown program "Mian"; did you mean "Main"?
    {dialect codesis} | 1: unknown dialect "codesis"; did you mean "codesys"?`,
    (others) => program('it : B;', 'it();', others),
    'main.st:5:',
  ));

test('several mistakes are listed together, in the order of files and lines', () => {
  const files = [
    { file: 'a.st', text: 'FUNCTION F : INT\nF := ;\nF := 1 +;\nEND_FUNCTION' },
    { file: 'b.st', text: program('i : INT; x : Thing;', 'x.y := 1;\nIF i THEN\n  i := F() > 0;\nEND_IF') },
  ];
  expect(problems(files)).toEqual([
    'a.st:2:6: expected a value but found ";"',
    'a.st:3:9: expected a value but found ";"',
    'b.st:2:18: unknown type "Thing"; did you mean "STRING"?',
    'b.st:4:4: expected BOOL, but "i" is INT; convert it with INT_TO_BOOL',
    'b.st:5:8: expected INT, but "F() > 0" is BOOL; convert it with BOOL_TO_INT',
  ]);
});

describe('code that is never called', () => {
  const text = program(
    'it : Mixed;',
    'it();',
    `FUNCTION Raw VAR p : POINTER TO BYTE; END_VAR p := p + 1; END_FUNCTION
FUNCTION Garbled ?? END_FUNCTION
FUNCTION_BLOCK Mixed VAR n : INT; END_VAR n := n + 1; METHOD Wrong n := TRUE; END_METHOD END_FUNCTION_BLOCK
VAR_GLOBAL vendor : TONN; END_VAR`,
  );

  test('does not stop a program from loading', () => {
    expect(start(text).scan().get('it.n')).toBe(1);
  });

  test('is checked in a library', () => {
    expect(problems(text, { library: true })).toEqual([
      'main.st:5:52: pointer arithmetic is not supported',
      'main.st:6:18: the character "?" has no meaning here',
      'main.st:7:73: expected INT, but "TRUE" is BOOL; convert it with BOOL_TO_INT',
      'main.st:8:21: unknown type "TONN"; did you mean "TON"?',
    ]);
  });
});

test('only a library may lack a program', () => {
  expect(problems('FUNCTION F END_FUNCTION')).toEqual(['main.st: there is no PROGRAM, so nothing would run']);
  expect(problems('FUNCTION F END_FUNCTION', { library: true })).toEqual([]);
});

test.each([
  [`i := ${'('.repeat(5000)}1;`, 'main.st:3:106: this is nested more than 100 levels deep'],
  ['IF b THEN '.repeat(5000), 'main.st:3:994: this is nested more than 100 levels deep'],
  [`i := i${'+i'.repeat(5000)};`, 'main.st:3:1007: this expression has more than 500 operators'],
])('excess is refused (%#)', (body, message) => {
  expect(problems(program(VARIABLES, body, OTHERS))).toEqual([message]);
});

test('code at the limits runs', () => {
  const body = `i := 1; ${'IF TRUE THEN '.repeat(95)} IF b THEN ${'ELSIF b THEN '.repeat(998)} ELSE r := r${'+i'.repeat(500)}; i := i${'+i'.repeat(500)}; ${'END_IF '.repeat(96)}`;
  expect(
    start(program(VARIABLES, body, OTHERS))
      .scan()
      .read('i r'),
  ).toEqual([501, 500]);
});

test('a conversion whose unit depends on the controller warns until a dialect is chosen', () => {
  const text = program('d : DINT;', 'd := TIME_TO_DINT(T#2s);');
  const message =
    'TIME_TO_DINT(T#2s) counts in seconds, as on OpenPLC; put {dialect codesys} in one file if your PLC counts in milliseconds';
  expect(start(text).compiled.warnings).toEqual([{ message, at: { file: 'main.st', line: 3, column: 6 } }]);
  const chosen = start(`{dialect CODESYS} ${text}`).scan();
  expect([chosen.compiled.warnings, chosen.get('d')]).toEqual([[], 2000]);
});
