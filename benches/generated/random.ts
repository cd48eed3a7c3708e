import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { sha256 } from '../../src/support/hash.ts'

/** Integer arithmetic only, so that a seed gives the same draws on every platform. */
export interface Random {
  /** Both ends are included. */
  between(low: number, high: number): number
  chance(percent: number): boolean
  pick<Item>(items: readonly Item[]): Item
  shuffled<Item>(items: readonly Item[]): Item[]
  /** Like `pick`, but no item of a list comes again before all the others have. */
  deal<Item>(items: readonly Item[]): Item
}

export function createRandom(...seed: (string | number)[]): Random {
  const generator = xoroshiro128plus(Number.parseInt(sha256(seed.join('/')).slice(0, 7), 16))
  // The first draws of a small seed are poorly mixed.
  generator.jump()
  const decks = new Map<readonly unknown[], unknown[]>()
  const below = (limit: number): number => (generator.next() >>> 4) % limit

  function shuffled<Item>(items: readonly Item[]): Item[] {
    const result: Item[] = []
    for (const [index, item] of items.entries()) {
      const other = below(index + 1)
      result.push(result[other] as Item)
      result[other] = item
    }
    return result
  }

  return {
    between: (low, high) => low + below(high - low + 1),
    chance: (percent) => below(100) < percent,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item,
    shuffled,
    deal<Item>(items: readonly Item[]) {
      if (!decks.get(items)?.length) decks.set(items, shuffled(items))
      return decks.get(items)?.pop() as Item
    },
  }
}
