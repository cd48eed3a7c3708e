import type { PlacedTurn } from './history.ts'

// A shorter turn, such as "Thanks a lot!", could be from anywhere.
const OPENING_LENGTH = 24
const WORD_START = /(?<![\p{L}\p{N}])\S/gu

export interface Quotes {
  /** The turns that the text repeats word for word. */
  turns: PlacedTurn[]
  /** The text without them. */
  rest: string
}

export function createQuoteFinder(turns: PlacedTurn[]): (text: string) => Quotes {
  const byOpening = new Map<string, PlacedTurn[]>()
  for (const placed of turns) {
    const opening = placed.turn.text.trim().slice(0, OPENING_LENGTH)
    if (opening.length < OPENING_LENGTH) continue
    const alike = byOpening.get(opening) ?? []
    alike.push(placed)
    byOpening.set(opening, alike)
  }

  return (text) => {
    const quoted: PlacedTurn[] = []
    let rest = ''
    let quoteEnd = 0
    for (const { index } of text.matchAll(WORD_START)) {
      if (index < quoteEnd) continue
      const found = byOpening
        .get(text.slice(index, index + OPENING_LENGTH))
        ?.filter(({ turn }) => text.startsWith(turn.text.trim(), index))
      if (!found?.length) continue
      const lengths = found.map(({ turn }) => turn.text.trim().length)
      const longest = lengths.reduce((a, b) => Math.max(a, b))
      quoted.push(...found.filter((_, at) => lengths[at] === longest))
      rest += `${text.slice(quoteEnd, index)} `
      quoteEnd = index + longest
    }
    return { turns: quoted, rest: rest + text.slice(quoteEnd) }
  }
}
