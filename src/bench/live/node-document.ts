import { isDeepStrictEqual } from 'node:util';
import { suggest, UserError } from '../../core/errors.ts';
import { type Channel, isDigital } from '../../io/channel.ts';
import type { ModuleEntry } from './config-views.ts';

/** The content of a node file, as plain data. */
export type NodeDocument = Readonly<Record<string, unknown>>;
/** For each module of a new rail, its slot on the old one; null for one that was not there. */
export type Origins = readonly (number | null)[];

type WrittenModule = string | number | ModuleEntry;

export const writtenModules = (document: NodeDocument): WrittenModule[] => [
  ...((document.modules as WrittenModule[] | undefined) ?? []),
];

const longForm = (module: WrittenModule): ModuleEntry =>
  typeof module === 'object' ? { ...module, article: String(module.article) } : { article: String(module) };

export const modulesOf = (document: NodeDocument): ModuleEntry[] => writtenModules(document).map(longForm);

/** A module that has not changed stays as it was written, and any other takes its shortest form. */
export function withModules(document: NodeDocument, modules: readonly ModuleEntry[], origins: Origins): NodeDocument {
  const before = writtenModules(document);
  const written = modules.map((module, slot) => {
    const old = before[origins[slot] ?? -1];
    if (old !== undefined && isDeepStrictEqual(longForm(old), module)) return old;
    return Object.keys(module).length === 1 && 'article' in module ? module.article : module;
  });
  return { ...document, modules: written };
}

/** Tells from two whole rails which module went where: equal ones first, then those of the same article. */
export function matchModules(before: readonly ModuleEntry[], after: readonly ModuleEntry[]): Origins {
  const origins: (number | null)[] = after.map(() => null);
  const free = new Set(before.keys());
  const take = (slot: number, old: number | undefined) => {
    if (old !== undefined && free.delete(old)) origins[slot] = old;
  };
  // What the ends have in common has not moved, however many modules look alike.
  const same = (old: number, slot: number) => free.has(old) && isDeepStrictEqual(before[old], after[slot]);
  let first = 0;
  for (; same(first, first); first++) take(first, first);
  const shift = before.length - after.length;
  for (let slot = after.length - 1; slot >= first && same(slot + shift, slot); slot--) take(slot, slot + shift);

  for (const alike of [same, (old: number, slot: number) => before[old]!.article === after[slot]!.article]) {
    for (const slot of after.keys()) {
      if (origins[slot] === null)
        take(
          slot,
          [...free].find((old) => alike(old, slot)),
        );
    }
  }
  return origins;
}

/** Sets items of the modules' `names` or `ranges`, by channel code. Null takes one away. */
export function withLabels(
  document: NodeDocument,
  channels: readonly Channel[],
  key: 'names' | 'ranges',
  labels: Readonly<Record<string, unknown>>,
): NodeDocument {
  const modules = modulesOf(document);
  for (const [code, label] of Object.entries(labels)) {
    const channel = channels.find((each) => each.code.toUpperCase() === code.toUpperCase());
    if (!channel)
      throw new UserError(
        `there is no channel "${code}"; ${suggest(
          code,
          channels.map((each) => each.code),
        )}`,
      );
    const module = modules[channel.slot];
    if (!module) throw new UserError(`${code} is a point of a register map, so edit the points instead`);
    const onModule = channels.filter(({ slot }) => slot === channel.slot);
    const proper = onModule.filter(({ auxiliary }) => !auxiliary);
    const takers = (proper.length > 0 ? proper : onModule).filter(({ type }) => key === 'names' || !isDigital(type));
    const place = takers.indexOf(channel);
    if (place < 0) throw new UserError(`${code} takes no ${key === 'names' ? 'name' : 'range'}`);

    const given = (module[key] as unknown[] | undefined) ?? [];
    const list: unknown[] = Array.from(
      { length: Math.max(given.length, place + 1) },
      (_, index) => given[index] ?? null,
    );
    const isDefault = key === 'ranges' && isDeepStrictEqual(label, channel.format.span);
    list[place] = label === '' || isDefault ? null : label;
    while (list.at(-1) === null) list.pop();
    if (list.length > 0) Object.assign(module, { [key]: list });
    else delete module[key];
  }
  return withModules(document, modules, [...modules.keys()]);
}

/** What became of a rail, for its log. */
export function describeMoves(before: readonly ModuleEntry[], after: readonly ModuleEntry[], origins: Origins): string {
  const stayed = origins.filter((origin) => origin !== null);
  const parts = [
    ...before.flatMap(({ article }, slot) => (origins.includes(slot) ? [] : `${article} unplugged from slot ${slot}`)),
    ...after.flatMap(({ article }, slot) => (origins[slot] === null ? `${article} plugged into slot ${slot}` : [])),
    ...(stayed.some((origin, index) => origin < (stayed[index - 1] ?? 0)) ? ['modules reordered'] : []),
  ];
  return parts.join(', ') || 'modules changed';
}
