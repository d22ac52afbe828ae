import { type NumberFormat, plainFormat } from '../../io/number-format.ts';
import type { ModuleOption } from './schema.ts';

/** Whether a public source states the fact, or it is worked out or assumed. */
export type Mark = 'confirmed' | 'inferred';

/**
 * A module's bits or words in one image, first to last. `"0"` is channel 0, `"0.fault"` belongs to channel 0, `"fuse"`
 * belongs to the module, and `"-"` has no name. A number stands for that many channels, or, on a kind of module that
 * has no channels, that many without a name.
 */
export type DataLayout = number | readonly string[];

/** What an option can change. */
export interface ModuleData {
  readonly inputs?: DataLayout;
  readonly outputs?: DataLayout;
  readonly format?: string;
  /** Inputs and outputs change places. */
  readonly reversed?: boolean;
}

export interface OptionChoices {
  readonly default: string;
  readonly values: Readonly<Record<string, ModuleData>>;
}

export type ModuleKind = 'digital' | 'analog' | 'supply' | 'spacer' | 'special' | 'passive';

export interface CatalogueRow extends ModuleData {
  readonly articles: readonly string[];
  readonly kind: ModuleKind;
  readonly description: string;
  /** For the layout. */
  readonly mark: Mark;
  /** For the choice of format. */
  readonly formatMark?: Mark;
  /** The item number that a generic module reports. */
  readonly item?: number;
  /** What a special module does with its words. */
  readonly behaviour?: 'counter' | 'absolute encoder' | 'incremental encoder';
  readonly options?: Readonly<Partial<Record<ModuleOption, OptionChoices>>>;
}

export interface FormatRow {
  readonly signed: boolean;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly span?: readonly [number, number];
  readonly truncates?: boolean;
  /** Without them, the module clamps to its range, and reads 0 on a broken wire. */
  readonly faultWords?: { readonly under: string; readonly over: string; readonly open: string };
  /** What a module with a status byte takes a broken wire for. */
  readonly openWireIs?: 'under' | 'over';
  readonly mark: Mark;
}

/** One maker's modules. */
export interface Catalogue {
  readonly formats: Readonly<Record<string, FormatRow>>;
  readonly modules: readonly CatalogueRow[];
  /** An article as the catalogue would write it. */
  normalise(written: string): string;
  find(article: string): CatalogueRow | undefined;
}

export const articlesOf = ({ modules }: { modules: readonly { articles: readonly string[] }[] }): string[] =>
  modules.flatMap(({ articles }) => articles);

const GENERIC = /^([AD][IO])[\s_-]*(\d+)$/i;

/** `DI_8` for `di8`; undefined for anything that is not written like a generic module. */
export const genericArticle = (written: string): string | undefined =>
  GENERIC.test(written.trim()) ? written.trim().toUpperCase().replace(GENERIC, '$1_$2') : undefined;

export function formatOf(row: FormatRow | undefined): NumberFormat {
  if (!row) return plainFormat(true);
  const { signed, min, max, step, span = [min, max], truncates = false, faultWords } = row;
  return {
    signed,
    min,
    max,
    span,
    step,
    truncates,
    underrangeWord: Number(faultWords?.under ?? min & 0xffff),
    overrangeWord: Number(faultWords?.over ?? max),
    openWireWord: Number(faultWords?.open ?? 0),
  };
}
