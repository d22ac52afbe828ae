import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { MODULE_OPTIONS } from '../../src/devices/modules/schema.ts';
import { allArticles, CATALOGUE, normaliseArticle, numberFormat } from '../../src/devices/wago/catalogue.ts';
import { CHANNEL_TYPES } from '../../src/io/channel.ts';
import { decodeWord, encodeWord } from '../../src/io/number-format.ts';
import { TestNode } from '../support/modbus-node.ts';

const nodeOf = (module: string) => new TestNode(`modules: [${module}]`);
const formatOf = (module: string) => nodeOf(module).door.device.channels[0]!.format;

describe('the data', () => {
  test('has the shape that the code takes on trust', () => {
    const mark = z.enum(['confirmed', 'inferred']);
    const word = z.string().regex(/^0x[\dA-F]{4}$/);
    const layout = z.union([z.int().positive(), z.array(z.string().regex(/^(-|\d+|(\d+\.)?[a-z]+)$/))]).optional();
    const data = { inputs: layout, outputs: layout, format: z.enum(Object.keys(CATALOGUE.formats)).optional() };
    const choices = z
      .strictObject({
        default: z.string(),
        values: z.record(z.string(), z.strictObject({ ...data, reversed: z.literal(true).optional() })),
      })
      .refine((option) => option.default in option.values);
    const format = z.strictObject({
      signed: z.boolean(),
      min: z.int(),
      max: z.int(),
      step: z.literal([1, 8]),
      span: z.tuple([z.int(), z.int()]).optional(),
      truncates: z.literal(true).optional(),
      faultWords: z.strictObject({ under: word, over: word, open: word }).optional(),
      mark,
    });
    const row = z
      .strictObject({
        articles: z.array(z.string().refine((article) => normaliseArticle(article) === article)).min(1),
        kind: z.enum(['digital', 'analog', 'supply', 'spacer', 'special', 'passive']),
        description: z.string().min(1),
        ...data,
        mark,
        formatMark: mark.optional(),
        item: z.int().optional(),
        behaviour: z.enum(['counter', 'absolute encoder', 'incremental encoder']).optional(),
        options: z.partialRecord(z.enum(MODULE_OPTIONS), choices).optional(),
      })
      .refine(({ kind, format, formatMark }) => [format, formatMark].every((key) => !!key === (kind === 'analog')))
      .refine(({ kind, inputs, outputs }) => (kind === 'passive') === !(inputs || outputs));
    const catalogue = z.strictObject({ formats: z.record(z.string(), format), modules: z.array(row) });
    expect(catalogue.safeParse({ formats: CATALOGUE.formats, modules: CATALOGUE.modules }).error).toBeUndefined();
  });

  test('lists each article once, and all of them fit on one rail with distinct codes', () => {
    const articles = allArticles();
    expect(new Set(articles).size).toBe(articles.length);
    const node = nodeOf(articles.join(', '));
    const { channels } = node.door.device;
    expect(new Set(channels.map(({ code }) => code)).size).toBe(channels.length);
    const listed = [0x2030, 0x2031, 0x2032].flatMap(
      (address) => node.read(address, address === 0x2030 ? 65 : 64) as number[],
    );
    expect(listed.filter(Boolean)).toHaveLength(1 + new Set(channels.map(({ slot }) => slot)).size);
  });
});

test.each([
  ['400 401 405 406 410 411 412 427 438 610 611 622', [2, 0, 0, 0]],
  ['402 403 408 409 414 415 422 423 428 432 433 1420 1421 1422 753-440 419 421 424 425', [4, 0, 0, 0]],
  ['DI_8 430 431 436 437 1415 1416 1417 753-434', [8, 0, 0, 0]],
  ['DI_16 1405 1400 1402 1406 1407', [16, 0, 0, 0]],
  ['501 502 509 535 512 513 514 517', [0, 2, 0, 0]],
  ['504 516 519 531 753-540 515', [0, 4, 0, 0]],
  ['DO_8 530 536 1515 1516 753-534', [0, 8, 0, 0]],
  ['DO_16 1504 1500 1501 1505', [0, 16, 0, 0]],
  ['507 508 522 523', [2, 2, 0, 0]],
  ['418 506 532', [4, 4, 0, 0]],
  ['537 1502 1506', [8, 8, 0, 0]],
  ['600 602 612 627 628', [0, 0, 0, 0]],
  ['AI_2 452 465 454 466 467 456 472 474 478 476 479 461 462 469 491 630', [0, 0, 2, 0]],
  ['453 455 459 468 457 471 460 450 463 464', [0, 0, 4, 0]],
  ['496 497 451 458 498', [0, 0, 8, 0]],
  ['AO_2 550 552 554 556 562', [0, 0, 0, 2]],
  ['553 555 559 557', [0, 0, 0, 4]],
  ['597', [0, 0, 0, 8]],
  ['635 650 651 653 654 642', [0, 0, 2, 2]],
  ['404 650/000-001 651/000-001 653/000-001 640 641', [0, 0, 3, 3]],
  ['638 511 631 634 637 643', [0, 0, 4, 4]],
  ['652 753-647 494 657', [0, 0, 12, 12]],
])('%s take %j: bits in and out, words in and out', (articles, sizes) => {
  for (const article of articles.split(' ')) {
    const { channels } = nodeOf(article).door.device;
    const found = CHANNEL_TYPES.map((type) => channels.filter((channel) => channel.type === type).length);
    expect(found, article).toEqual(sizes);
  }
});

test.each([
  ['750-1405', 0x9001],
  ['750-1504', 0x9002],
  ['750-504', 0x8402],
  ['750-1502', 0x8803],
  ['750-421', 0x8401],
  ['750-610', 0x8201],
  ['753-455', 455],
  ['753-647', 647],
  ['750-650/000-001', 650],
  ['750-600', 0],
])('%s is reported as %d', (article, word) => {
  expect(nodeOf(article).read(0x2030, 2)).toEqual([362, word]);
});

describe('number formats', () => {
  test.each([
    ['750-466', '12 mA', 16_380, 0x4000],
    ['750-455', '12 mA', 16_380, 0x3ff8],
    ['750-466', '20 mA', 32_760, 0x7ff8],
    ['750-466', 'below 4 mA', -1, 0x0003],
    ['750-466', 'above 20 mA', 32_761, 0x7ff9],
    ['750-455', 'above 20 mA', 32_761, 0x7fff],
    ['750-467', 'below 0 V', -1, 0x0000],
    ['750-456', '-10 V', -32_768, 0x8000],
    ['750-456', 'below -10 V', -32_769, 0x8001],
    ['750-472', 'above 20 mA', 40_000, 0x7fff],
    ['750-476', 'below -10 V', -40_000, 0x8000],
    ['{ article: 750-471, range: ±10 V }', '-10 V', -32_768, 0x8000],
    ['750-461', '100 degrees', 1000, 0x03e8],
    ['750-461', '-200 degrees', -2000, 0xf830],
    ['750-461', '850 degrees', 8500, 0x2134],
    ['750-463', 'a short circuit', -2000, 0xfed4],
    ['750-498', 'above 1370 degrees', 20_000, 13_700],
    ['750-491', 'an overload', 30_001, 0x7fff],
    ['AI_2', 'any word', -8501, 0xdecb],
  ])('%s shows %s', (module, _, counts, word) => {
    expect(encodeWord(formatOf(module), counts)).toBe(word);
  });

  test('a broken wire', () => {
    const words = ['750-454', '750-463', '750-464', '750-458'].map((article) => formatOf(article).openWireWord);
    expect(words).toEqual([0x0003, 0x05dc, 0x2134, 0x7fff]);
  });

  test.each([
    ['750-559', 0x7fff, 32_760],
    ['750-556', 0x8001, -32_767],
    ['750-562', 0xffff, 65_535],
    ['{ article: 750-562, range: +/-10V }', 0xffff, -1],
    ['AO_2', 0xffff, -1],
  ])('%s makes of word %d the value %d', (module, word, counts) => {
    expect(decodeWord(formatOf(module), word)).toBe(counts);
  });

  test('generic modules span 0 to 4095', () => {
    for (const article of ['AI_2', 'AO_2']) expect(formatOf(article)).toMatchObject({ span: [0, 4095], step: 1 });
  });

  test.each(['unipolar-12', 'live-zero-12', 'live-zero-12-truncating', 'bipolar-12'])(
    'in %s no healthy value sets a status bit or strays by a step',
    (name) => {
      const format = numberFormat(name);
      const wrong = [];
      for (let counts = format.min; counts <= format.max; counts++) {
        const word = encodeWord(format, counts);
        if (word & 7 || Math.abs(((word << 16) >> 16) - counts) >= 8) wrong.push(counts);
      }
      expect(wrong).toEqual([]);
    },
  );
});
