import { badge, type Child, element, facts, passage, shortTime, titledList } from './dom.ts'
import type { Case, Hit } from './load.ts'

function evidenceMark(item: Case, at: number): string | undefined {
  const { turnIds = [], sessionId = '' } = item.hits[at] ?? {}
  const wanted = item.evidence?.turnIds
  if (turnIds.some((id) => wanted?.includes(id))) return 'evidence'
  const citesQuote = item.quotes.some(({ turnId = '' }) => turnIds.includes(turnId))
  if (citesQuote || item.evidenceHits?.includes(at)) return 'evidence (estimated)'
  const isFromSession = !wanted?.length && item.evidence?.sessionIds?.includes(sessionId)
  return isFromSession ? 'from an evidence session' : undefined
}

function hitItem(item: Case, at: number, lead: Child, remark?: Child): HTMLElement {
  const { text, time, validUntil, turnIds, sessionId, score } = item.hits[at] as Hit
  const mark = evidenceMark(item, at)
  const smallPrint = facts(
    mark && element('b', 'mark', mark),
    remark,
    shortTime(time),
    validUntil && `valid until ${shortTime(validUntil)}`,
    turnIds?.join(', ') || sessionId,
    score !== undefined && `score ${score}`,
  )
  return element('li', mark ? 'evidence' : '', lead, element('div', '', passage(text), smallPrint))
}

/** What an agent searched for. The numbers are those of the list of memories. */
export function queryList(item: Case): Child {
  if (!item.queries) return undefined
  const items = item.queries.map(({ text, hits, time }, at) => {
    const numbers = hits.map((hit, place) => [
      place > 0 && ', ',
      evidenceMark(item, hit) ? element('b', 'mark', `${hit + 1} (evidence)`) : `${hit + 1}`,
    ])
    const found = element('span', '', 'found ', hits.length > 0 ? numbers : 'nothing')
    const body = element('div', '', passage(text), facts(found, time))
    return element('li', '', element('span', 'rank', `${at + 1}`), body)
  })
  return titledList(`The agent’s searches (${items.length})`, items)
}

export function hitList(item: Case): Child {
  if (item.memoryCount === undefined) return undefined
  const items = item.hits.map((_, at) => hitItem(item, at, element('span', 'rank', `${at + 1}`)))
  const missing = item.memoryCount - items.length
  return [
    titledList(`Retrieved memories (${item.memoryCount.toLocaleString('en')})`, items),
    missing > 0 &&
      element('p', 'hint', `${missing.toLocaleString('en')} of them are in the run folder only.`),
  ]
}

/** For each later hit, the position of the earlier one with its text, or else its source turns. */
function earlierPositions(before: Hit[], after: Hit[]): (number | undefined)[] {
  const positions: (number | undefined)[] = after.map(() => undefined)
  const free = new Set(before.keys())
  for (const keyOf of [(hit: Hit) => hit.text, (hit: Hit) => hit.turnIds?.join()]) {
    for (const [at, hit] of after.entries()) {
      const key = keyOf(hit)
      if (!key || positions[at] !== undefined) continue
      const match = [...free].find((other) => keyOf(before[other] as Hit) === key)
      positions[at] = match
      if (match !== undefined) free.delete(match)
    }
  }
  return positions
}

function moveBadge(from: number | undefined, to: number): Child {
  if (from === undefined) return badge('move better', 'entered')
  if (from === to) return badge('move same', 'same')
  return badge('move', `${from > to ? '↑' : '↓'} was ${from + 1}`)
}

/** The later hits with their moves, then those that left. Nothing if a side has no hits to show. */
export function hitChanges(before: Case, after: Case): Child {
  const isUnknown = ({ hits, memoryCount }: Case): boolean => hits.length === 0 && memoryCount !== 0
  if (isUnknown(before) || isUnknown(after)) return undefined
  const positions = earlierPositions(before.hits, after.hits)
  const present = positions.map((from, at) => {
    const isReworded = from !== undefined && before.hits[from]?.text !== after.hits[at]?.text
    const lead = [element('span', 'rank', `${at + 1}`), moveBadge(from, at)]
    return hitItem(after, at, lead, isReworded && 'reworded')
  })
  const gone = [...before.hits.keys()]
    .filter((at) => !positions.includes(at))
    .map((at) => {
      const lead = [element('span', 'rank', '–'), badge('move worse', 'left')]
      return hitItem(before, at, lead, `was at rank ${at + 1}`)
    })

  const entered = positions.filter((from) => from === undefined).length
  const moved = positions.filter((from, at) => from !== undefined && from !== at).length
  const isCut = [before, after].some(({ hits, memoryCount = 0 }) => hits.length < memoryCount)
  const cutHint = 'This file has only the best hits, so one may have moved in or out of sight.'
  return element(
    'div',
    'moves',
    titledList(`Retrieved memories: ${entered} entered, ${gone.length} left, ${moved} moved`, [
      present,
      gone,
    ]),
    isCut && element('p', 'hint', cutHint),
  )
}
