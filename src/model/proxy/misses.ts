// Says why a prompt was not replayed, by comparing it with those of the adapter's earlier runs.
import { z } from 'zod'
import type { Miss } from '../../contract/spend.ts'
import { hashOf } from '../../support/hash.ts'
import { redactData } from '../../support/redact.ts'
import type { ReplyCache } from '../cache.ts'
import { FIELD } from './outline.ts'

const MAX_PROMPTS = 2000
const MAX_CHARACTERS = 8_000_000
// Later misses mostly follow from the first ones.
const MAX_EXPLAINED = 20
const EXCERPT = { before: 30, after: 40 }

/** A line is kept once, since prompts are mostly the same instructions. */
const entrySchema = z.object({ lines: z.array(z.string()), prompts: z.array(z.array(z.number())) })

export interface MissLog {
  note(outline: string, isMiss: boolean): void
  /** Also keeps this run's prompts for the next. */
  explain(): Miss[]
}

/** `subject` names whose prompts are compared, such as a benchmark and an adapter. */
export function createMissLog(cache: ReplyCache, subject: string[]): MissLog {
  const key = hashOf(['backend-prompts-1', subject])
  const numbers = new Map<string, number>()
  const prompts = new Map<string, number[]>()
  const missed: string[][] = []
  let characters = 0

  const hasRoom = (): boolean => prompts.size < MAX_PROMPTS && characters < MAX_CHARACTERS

  function add(lines: string[]): void {
    const prompt = lines.map((line) => {
      if (!numbers.has(line)) {
        numbers.set(line, numbers.size)
        characters += line.length
      }
      return numbers.get(line) as number
    })
    prompts.set(prompt.join(), prompt)
  }

  return {
    note(outline, isMiss) {
      if (!hasRoom()) return
      const lines = redactData(outline).split('\n')
      add(lines)
      if (isMiss && missed.length < MAX_EXPLAINED) missed.push(lines)
    },
    explain() {
      if (missed.length === 0) return []
      const { lines, prompts: stored } = cache.get(key, entrySchema) ?? { lines: [], prompts: [] }
      const earlier = stored.map((prompt) => prompt.map((number) => lines[number] ?? ''))
      for (const prompt of earlier) if (hasRoom()) add(prompt)
      cache.set(key, { lines: [...numbers.keys()], prompts: [...prompts.values()] })
      return missed.flatMap((prompt) => firstDifference(nearest(prompt, earlier), prompt) ?? [])
    },
  }
}

/** The one that shares the most text. Between equals, the one with the least besides. */
function nearest(prompt: string[], candidates: string[][]): string[] | undefined {
  const own = new Set(prompt)
  const distances = candidates.map((lines) => {
    let distance = 0
    for (const line of new Set(lines)) distance += own.has(line) ? -line.length : line.length / 10
    return distance
  })
  return candidates[distances.indexOf(Math.min(...distances))]
}

function firstDifference(earlier: string[] | undefined, now: string[]): Miss | undefined {
  const place = earlier ? now.findIndex((line, number) => line !== earlier[number]) : -1
  if (!earlier || place < 0) return undefined
  const [was = '', is = ''] = [earlier[place], now[place]]
  let column = 0
  while (was[column] === is[column]) column++
  const fieldAt = now.findLastIndex((line, number) => number <= place && line.startsWith(FIELD))
  const field = now[fieldAt]?.slice(1).replace(/=$/, '') ?? ''
  function excerpt(line: string): string {
    const [from, to] = [Math.max(0, column - EXCERPT.before), column + EXCERPT.after]
    const text = line.slice(from, to).replace(FIELD, '')
    return `${from > 0 ? '…' : ''}${text}${to < line.length ? '…' : ''}`
  }
  return { field, line: place - fieldAt, earlier: excerpt(was), now: excerpt(is) }
}
