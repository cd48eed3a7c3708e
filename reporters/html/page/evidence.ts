import type { PageQuote } from '../data.ts'
import { type Child, element, facts, link, passage, shortTime, titledList } from './dom.ts'
import { type Case, conversationOf } from './load.ts'

/** A question's quotes, and an empty one for each turn or session that it names without a quote. */
export function sourcesOf({ evidence, quotes }: Case): PageQuote[] {
  const { turnIds = [], sessionIds = [] } = evidence ?? {}
  if (turnIds.length > 0) {
    return turnIds.map((turnId) => quotes.find((quote) => quote.turnId === turnId) ?? { turnId })
  }
  const unquoted = sessionIds.filter((id) => !quotes.some(({ sessionId }) => sessionId === id))
  return [...quotes, ...unquoted.map((sessionId) => ({ sessionId }))]
}

export function evidenceList(item: Case): Child {
  const items = sourcesOf(item).map((source) => sourceItem(item, source))
  return items.length > 0 && titledList('Evidence', items)
}

function sourceItem(item: Case, source: PageQuote): Child {
  const { turnId, annotation, estimated } = source
  const session = conversationOf(item.scenario)?.sessions.find(({ id, turns }) =>
    turnId === undefined ? id === source.sessionId : turns.some(([id]) => id === turnId),
  )
  const { before } = item.change ?? {}
  // Records of the first release have no quotes, but a hit may be just that turn.
  const hit = [...item.hits, ...(before?.hits ?? [])].find(
    ({ turnIds }) => turnId && turnIds?.join() === turnId,
  )
  // A record quotes only the start of a long turn.
  const [, speaker = source.speaker, text = source.text ?? hit?.text] =
    session?.turns.find(([id]) => id === turnId) ?? []
  const target = turnId === undefined ? { session: session?.id ?? '' } : { turn: turnId }
  const [now, then] = [item, before].map((side) => side && describeRank(side, source))
  const body = [
    annotation && element('div', 'point', passage(annotation)),
    text !== undefined && passage(text, speaker && element('b', '', `${speaker}: `)),
    facts(
      turnId === undefined ? `session ${source.sessionId}` : `turn ${turnId}`,
      estimated && 'found by its wording',
      shortTime(source.time ?? session?.time),
      now && element('b', '', then && then !== now && `${then} → `, now),
      session && link({ evidence: item.id, ...(target as object) }, 'Show in the conversation'),
    ),
  ]
  return element('li', 'evidence', element('div', '', body))
}

/** Nothing, where the hits cannot tell. */
function describeRank(item: Case, { turnId, estimated }: PageQuote): string | undefined {
  if (turnId === undefined) return undefined
  const { hits, memoryCount, textRanks } = item
  const rank = hits.findIndex(({ turnIds }) => turnIds?.includes(turnId)) + 1
  if (rank > 0) return `retrieved at rank ${rank}`
  const textRank = textRanks?.find(([id]) => id === turnId)?.[1]
  if (textRank) return `retrieved at rank ${textRank} (estimated)`
  if (estimated || hits.length !== memoryCount) return undefined
  if (hits.length === 0 || hits.some(({ turnIds }) => turnIds)) return 'not retrieved'
  return textRank === 0 ? 'not retrieved (estimated)' : undefined
}
