import type { PageCase, PageConversation, PageSession } from '../data.ts'
import {
  badge,
  byId,
  type Child,
  counted,
  element,
  expandable,
  link,
  reveal,
  shortTime,
} from './dom.ts'
import { cases, conversationOf, conversations } from './load.ts'

const MAX_CITATIONS_SHOWN = 12

const scenarioBox = byId<HTMLSelectElement>('scenario')

type Citations = (id: string) => PageCase[]

/** Finds the questions that name a turn, or a session, as their evidence. */
function citationsOf(scenario: string, kind: 'turnIds' | 'sessionIds'): Citations {
  const citing = new Map<string, PageCase[]>()
  for (const item of cases.filter((other) => other.scenario === scenario)) {
    for (const id of item.evidence?.[kind] ?? []) citing.set(id, [...(citing.get(id) ?? []), item])
  }
  return (id) => citing.get(id) ?? []
}

function citationLinks(items: PageCase[]): Child {
  if (items.length === 0) return undefined
  const links = items
    .slice(0, MAX_CITATIONS_SHOWN)
    .flatMap(({ id, scenario }) => [' ', link({ case: id }, id.replace(`${scenario}/`, ''))])
  const rest = items.length - MAX_CITATIONS_SHOWN
  return element('small', 'citations', 'evidence for', links, rest > 0 && ` and ${rest} more`)
}

function turnItem(
  [id, speaker, text]: PageSession['turns'][number],
  citing: PageCase[],
  chosen: PageCase | undefined,
): Child {
  const item = element(
    'li',
    citing.length > 0 ? 'evidence' : '',
    element('span', 'speaker', speaker, element('small', '', id)),
    element('div', '', element('p', 'text', text), citationLinks(citing)),
  )
  if (chosen && citing.includes(chosen)) {
    item.classList.add('chosen')
    item.tabIndex = -1
  }
  return item
}

function sessionRow(
  { id, time, turns, annotations = [] }: PageSession,
  citations: { turns: Citations; sessions: Citations },
  chosen: PageCase | undefined,
): Child {
  const citing = new Set([
    ...citations.sessions(id),
    ...turns.flatMap(([turnId]) => citations.turns(turnId)),
  ])
  const facts = [shortTime(time), counted(turns.length, 'turn')].filter(Boolean).join(' · ')
  const summary = [
    element('span', 'title session', id, element('small', '', facts)),
    annotations.length > 0 && badge('partial', counted(annotations.length, 'annotation')),
    citing.size > 0 && badge('cited', `evidence for ${counted(citing.size, 'question')}`),
  ]
  const body = () =>
    element(
      'div',
      'body',
      annotations.map((text) => element('p', 'notice doubtful annotation text', text)),
      citationLinks(citations.sessions(id)),
      element(
        'ol',
        'items turns',
        turns.map((turn) => turnItem(turn, citations.turns(turn[0]), chosen)),
      ),
    )
  return expandable(summary, body, chosen !== undefined && citing.has(chosen))
}

function showConversation(conversation: PageConversation | undefined, chosen?: PageCase): void {
  if (!conversation) return
  const { scenario, sessions, sessionCount } = conversation
  const citations = {
    turns: citationsOf(scenario, 'turnIds'),
    sessions: citationsOf(scenario, 'sessionIds'),
  }
  const missing = sessionCount - sessions.length
  scenarioBox.value = scenario
  byId('conversation-status').replaceChildren(
    counted(sessionCount, 'session'),
    missing > 0 ? `, of which ${missing} did not fit this file` : '',
    ...(chosen ? ['. Showing the evidence for ', link({ case: chosen.id }, chosen.id)] : []),
  )
  const rows = sessions.map((session) => sessionRow(session, citations, chosen))
  byId('sessions').replaceChildren(element('div', '', rows))
}

export function showEvidence(item: PageCase): void {
  showConversation(conversationOf(item.scenario), item)
  byId('conversations').scrollIntoView()
  reveal(
    document.querySelector<HTMLElement>('#sessions .chosen') ??
      document.querySelector<HTMLElement>('#sessions [open] > summary'),
  )
}

export function startConversations(): void {
  if (conversations.length === 0) return
  for (const { scenario } of conversations) scenarioBox.add(new Option(scenario, scenario))
  scenarioBox.addEventListener('change', () => showConversation(conversationOf(scenarioBox.value)))
  showConversation(conversations[0])
}
