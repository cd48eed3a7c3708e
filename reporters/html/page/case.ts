import type { PageCase, PageMemory } from '../data.ts'
import { badge, type Child, element, expandable, link, shortTime } from './dom.ts'
import { conversationOf, memoriesOf } from './load.ts'

const VERDICT_LABELS = {
  right: '✓ right',
  partial: '◐ partly',
  wrong: '✗ wrong',
  error: '! error',
  ungraded: 'ungraded',
}

export function caseRow(item: PageCase): HTMLDetailsElement {
  const { id, groups, verdict, question, cause, flip } = item
  const summary = [
    badge(`verdict ${verdict}`, VERDICT_LABELS[verdict]),
    element(
      'span',
      'title',
      element('span', 'question', question),
      element('small', '', [id, ...groups, flip && `got ${flip}`].filter(Boolean).join(' · ')),
    ),
    cause && element('span', 'cause', element('i', `swatch ${cause.name}`), cause.text),
  ]
  return expandable(summary, () => caseBody(item))
}

function caseBody(item: PageCase): Node {
  const remarks = item.remarks.flatMap(([label, text]) => [
    element('dt', '', label),
    element('dd', 'text', text),
  ])
  return element(
    'div',
    'body',
    element('div', 'answers', quote('Gold', item.gold), quote('Answer', item.answer)),
    element('dl', 'remarks', remarks),
    nuggetList(item),
    evidenceList(item),
    memoryList(item),
    element('p', 'hint', link({ case: item.id }, 'Link to this question')),
  )
}

function quote(label: string, text: string | undefined): Child {
  if (text === undefined) return undefined
  return element('div', '', element('h3', '', label), element('p', 'text', text || '(empty)'))
}

function titledList(title: string, items: HTMLElement[]): Child[] {
  return [element('h3', '', title), element('ol', 'items', items)]
}

function nuggetList({ nuggets }: PageCase): Child {
  if (!nuggets?.length) return undefined
  const items = nuggets.map(({ text, score, reason }) =>
    element(
      'li',
      '',
      score === undefined ? badge('ungraded', '–') : nuggetBadge(score),
      element('div', '', element('p', 'text', text), element('small', 'text', reason)),
    ),
  )
  return titledList('Rubric nuggets', items)
}

function nuggetBadge(score: number): Child {
  const belowFull = score > 0 ? 'partial' : 'wrong'
  return badge(score >= 1 ? 'right' : belowFull, String(Number(score.toFixed(2))))
}

function evidenceList(item: PageCase): Child {
  const { turnIds = [], sessionIds = [] } = item.evidence ?? {}
  const conversation = conversationOf(item.scenario)
  const turns = conversation?.sessions.flatMap((session) => session.turns) ?? []
  const memories = memoriesOf(item)
  const items = turnIds.map((id) => {
    const [, speaker, text] = turns.find((turn) => turn[0] === id) ?? []
    const rank = memories.findIndex((memory) => memory.turnIds?.includes(id)) + 1
    return element(
      'li',
      'evidence',
      element(
        'div',
        '',
        text !== undefined && element('p', 'text', element('b', '', `${speaker}: `), text),
        element('small', '', `turn ${id}`, rank > 0 && ` · retrieved at rank ${rank}`),
      ),
    )
  })
  if (items.length === 0 && sessionIds.length > 0) {
    items.push(element('li', 'evidence', element('small', '', `sessions ${sessionIds.join(', ')}`)))
  }
  if (items.length === 0) return undefined
  const jump = conversation && link({ evidence: item.id }, 'Show in the conversation')
  return [...titledList('Evidence', items), jump && element('p', 'hint', jump)]
}

function holdsEvidence({ evidence }: PageCase, { turnIds, sessionId }: PageMemory): boolean {
  const wanted = evidence?.turnIds
  if (wanted?.length) return Boolean(turnIds?.some((id) => wanted.includes(id)))
  return sessionId !== undefined && Boolean(evidence?.sessionIds?.includes(sessionId))
}

function memoryList(item: PageCase): Child {
  if (item.memoryCount === undefined) return undefined
  const items = memoriesOf(item).map((memory, at) => {
    const isEvidence = holdsEvidence(item, memory)
    const facts = [
      isEvidence && 'evidence',
      shortTime(memory.time),
      memory.validUntil && `valid until ${shortTime(memory.validUntil)}`,
      memory.turnIds?.join(', ') || memory.sessionId,
      memory.score !== undefined && `score ${memory.score}`,
    ]
    return element(
      'li',
      isEvidence ? 'evidence' : '',
      element('span', 'rank', String(at + 1)),
      element(
        'div',
        '',
        element('p', 'text', memory.text),
        element('small', '', facts.filter(Boolean).join(' · ')),
      ),
    )
  })
  const missing = item.memoryCount - items.length
  return [
    ...titledList(`Retrieved memories (${item.memoryCount.toLocaleString('en')})`, items),
    missing > 0 &&
      element('p', 'hint', `${missing.toLocaleString('en')} of them are in the run folder only.`),
  ]
}
