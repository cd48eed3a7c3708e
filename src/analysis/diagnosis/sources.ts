// Where a memory's text comes from, by its words alone: what it quotes, and what it rewords.

import type { Memory } from '../../contract/adapter.ts'
import { createMatcher } from './best-match.ts'
import { LABEL } from './citations.ts'
import type { Echo } from './echo.ts'
import type { PlacedTurn } from './history.ts'

// A shorter turn, such as "Thanks a lot!", counts as quoted only on a line of its own.
const OPENING_LENGTH = 24
const WORD_START = /(?<![\p{L}\p{N}])\S/gu
const LINE = /[^\n]+/g
const SENTENCE = /\S.*?(?:[.!?](?=\s)|[。！？]|$)/gs

export interface Source {
  placed: PlacedTurn
  /** How much of the memory's text it takes to have this turn. */
  end: number
}

export interface Locator {
  /** Takes in the turns that the history has gained. */
  catchUp(): void
  /** In the order of the text. */
  sourcesOf(memory: Memory): Source[]
  /** From now on, what a hit repeats of the query is no sign of any turn that does not say it. */
  ignoreEcho(hit: Memory, echo: Echo): void
  /** The start of a memory. It keeps only the sources that are whole in it. */
  cut(memory: Memory, length: number): Memory
}

/** `turns` may grow. */
export function createLocator(turns: PlacedTurn[]): Locator {
  const byOpening = new Map<string, PlacedTurn[]>()
  const match = createMatcher(turns)
  const byText = new Map<string, Source[]>()
  // A listed memory outlasts a step, and comes from no turn that is later than itself.
  const byMemory = new WeakMap<Memory, Source[]>()
  let indexed = 0

  function catchUp(): void {
    for (const placed of turns.slice(indexed)) {
      const opening = placed.turn.text.trim().slice(0, OPENING_LENGTH)
      const alike = byOpening.get(opening) ?? []
      alike.push(placed)
      byOpening.set(opening, alike)
    }
    indexed = turns.length
    byText.clear()
  }

  /** The longest turn that the text repeats from here on, and any that say the same. */
  function quotedAt(text: string, start: number): Source[] {
    if (start + OPENING_LENGTH > text.length) return []
    const quotes = (byOpening.get(text.slice(start, start + OPENING_LENGTH)) ?? [])
      .filter(({ turn }) => text.startsWith(turn.text.trim(), start))
      .map((placed) => ({ placed, end: start + placed.turn.text.trim().length }))
    const longest = quotes.reduce((most, { end }) => Math.max(most, end), 0)
    return quotes.filter(({ end }) => end === longest)
  }

  /** For text between quotations. Each sentence goes to the turn that it matches best. */
  function reworded(text: string, offset: number): Source[] {
    // Beside a quotation there is mostly nothing, or only its speaker.
    if (text.replace(LABEL, '') === '') return []
    return [...text.matchAll(LINE)].flatMap(({ 0: line, index }) => {
      const said = line.replace(LABEL, '')
      const start = offset + index + line.length - said.length
      const isShort = said.trim().length < OPENING_LENGTH
      const short = isShort && byOpening.get(said.trim())
      if (short) return short.map((placed) => ({ placed, end: start + said.trimEnd().length }))
      return [...said.matchAll(SENTENCE)].flatMap(({ 0: sentence, index: at }) =>
        match(sentence).map((placed) => ({ placed, end: start + at + sentence.length })),
      )
    })
  }

  function locate(text: string): Source[] {
    const sources: Source[] = []
    let done = 0
    WORD_START.lastIndex = 0
    for (let word = WORD_START.exec(text); word; word = WORD_START.exec(text)) {
      const quotes = quotedAt(text, word.index)
      if (!quotes[0]) continue
      const before = reworded(text.slice(done, word.index), done)
      for (const source of before.concat(quotes)) sources.push(source)
      done = WORD_START.lastIndex = quotes[0].end
    }
    return sources.concat(reworded(text.slice(done), done))
  }

  function sourcesOf(memory: Memory): Source[] {
    let sources = byMemory.get(memory)
    if (sources) return sources
    sources = byText.get(memory.text) ?? locate(memory.text)
    byText.set(memory.text, sources)
    byMemory.set(memory, sources)
    return sources
  }

  function ignoreEcho(hit: Memory, echo: Echo): void {
    const blanked = echo.blank(hit.text)
    if (blanked === undefined) return
    const said = sourcesOf(hit).filter(({ placed }) => echo.isSaidIn(placed.turn))
    const sources = [...locate(blanked), ...said].sort((a, b) => a.end - b.end)
    byMemory.set(hit, sources)
  }

  function cut(memory: Memory, length: number): Memory {
    const text = memory.text.slice(0, length)
    const kept = sourcesOf(memory).filter(({ end }) => end <= length)
    const ids = new Set(kept.map(({ placed }) => placed.turn.id))
    const hasSession = kept.some(({ placed }) => placed.sessionId === memory.sessionId)
    const start = {
      ...memory,
      text,
      turnIds: memory.turnIds?.filter((id) => ids.has(id)),
      sessionId: hasSession ? memory.sessionId : undefined,
    }
    byMemory.set(start, kept)
    return start
  }

  return { catchUp, sourcesOf, ignoreEcho, cut }
}
