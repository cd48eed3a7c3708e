import type { PageQuote, PageSession } from '../data.ts'
import { type Place, remember, sayAbsent, type View } from './address.ts'
import {
  badge,
  byId,
  type Child,
  counted,
  element,
  expandable,
  facts,
  link,
  passage,
  reveal,
  shortTime,
} from './dom.ts'
import { sourcesOf } from './evidence.ts'
import { type Case, conversationOf, conversations } from './load.ts'

const MAX_CITATIONS_SHOWN = 12

/** What a conversation is drawn with. */
interface Reading {
  /** The questions that rest on a source of some kind. */
  citing(isMeant: (source: PageQuote) => boolean): Case[]
  /** The question whose evidence is shown. */
  chosen: Case | undefined
  turn: string | null
  session: string | null
}

function citationLinks(items: Case[]): Child {
  if (items.length === 0) return undefined
  const links = items.slice(0, MAX_CITATIONS_SHOWN).map(({ id, scenario, question }) => {
    const anchor = link({ case: id }, id.replace(`${scenario}/`, ''))
    anchor.title = question
    return [' ', anchor]
  })
  const rest = items.length - MAX_CITATIONS_SHOWN
  return element('small', 'citations', 'evidence for', links, rest > 0 && ` and ${rest} more`)
}

function turnItem([id, speaker, text]: PageSession['turns'][number], reading: Reading): Child {
  const citing = reading.citing(({ turnId }) => turnId === id)
  const item = element(
    'li',
    citing.length > 0 ? 'evidence' : '',
    element('span', 'speaker', speaker, element('small', '', id)),
    element('div', '', passage(text), citationLinks(citing)),
  )
  item.classList.toggle('chosen', citing.includes(reading.chosen as Case))
  item.classList.toggle('target', id === reading.turn)
  return item
}

function sessionBody({ id, turns, annotations = [] }: PageSession, reading: Reading): Node {
  const notes = annotations.map((text) => {
    const citing = reading.citing(
      ({ sessionId, annotation }) => sessionId === id && annotation === text,
    )
    const note = element('div', 'notice doubtful annotation', passage(text), citationLinks(citing))
    note.classList.toggle('chosen', citing.includes(reading.chosen as Case))
    return note
  })
  const whole = reading.citing(
    ({ sessionId, turnId, annotation }) => sessionId === id && !turnId && !annotation,
  )
  const items = turns.map((turn) => turnItem(turn, reading))
  return element('div', 'body', notes, citationLinks(whole), element('ol', 'items turns', items))
}

function sessionRow(session: PageSession, reading: Reading): Child {
  const { id, time, turns, annotations = [] } = session
  const turnIds = new Set<unknown>(turns.map(([turnId]) => turnId))
  const citing = reading.citing(({ sessionId, turnId }) => sessionId === id || turnIds.has(turnId))
  const summary = [
    element('span', 'title session', id, facts(shortTime(time), counted(turns.length, 'turn'))),
    annotations.length > 0 && badge('partial', counted(annotations.length, 'annotation')),
    citing.length > 0 && badge('cited', `evidence for ${counted(citing.length, 'question')}`),
  ]
  const isTarget = id === reading.session
  const isOpen = isTarget || turnIds.has(reading.turn) || citing.includes(reading.chosen as Case)
  const row = expandable(summary, () => sessionBody(session, reading), isOpen)
  const heading = row.querySelector('summary')
  heading?.classList.toggle('target', isTarget)
  heading?.addEventListener('click', () => {
    const conversation = byId<HTMLSelectElement>('scenario').value
    if (!row.open || isTarget) remember({ turn: '', conversation, session: row.open ? '' : id })
  })
  return row
}

function readingOf(cases: Case[], chosen: Case | undefined, place: Place): Reading {
  const sources = cases.map((item) => ({ item, all: sourcesOf(item) }))
  return {
    citing: (isMeant) => sources.filter(({ all }) => all.some(isMeant)).map(({ item }) => item),
    chosen,
    turn: place.get('turn'),
    session: place.get('session'),
  }
}

/** Draws the conversation that a place names, or else gives what is missing. */
function draw(cases: Case[], place: Place): string | undefined {
  const evidence = place.get('evidence')
  const chosen = cases.find(({ id }) => id === evidence)
  if (evidence && !chosen) return `question “${evidence}”`
  const named = chosen?.scenario ?? place.get('conversation')
  const conversation = named ? conversationOf(named) : conversations[0]
  if (!conversation) return named ? `conversation “${named}”` : undefined

  const { scenario, sessions, sessionCount } = conversation
  const reading = readingOf(
    cases.filter((item) => item.scenario === scenario),
    chosen,
    place,
  )
  const missing = sessionCount - sessions.length
  byId<HTMLSelectElement>('scenario').value = scenario
  const status = [
    counted(sessionCount, 'session'),
    missing > 0 && `, of which ${missing} did not fit this file`,
    chosen && ['. Showing the evidence for ', link({ case: chosen.id }, chosen.id)],
  ]
  byId('conversation-status').append(element('span', '', status))
  byId('sessions').append(
    element(
      'div',
      '',
      sessions.map((session) => sessionRow(session, reading)),
    ),
  )

  const key = ['turn', 'session'].find((name) => place.get(name))
  return key && !find('.target') ? `${key} “${place.get(key)}” in ${scenario}` : undefined
}

function find(selector: string): HTMLElement | null {
  return document.querySelector(`#sessions ${selector}`)
}

export function conversationView(cases: Case[]): View {
  function show(place: Place): void {
    for (const id of ['sessions', 'conversation-status'])
      document.getElementById(id)?.replaceChildren()
    sayAbsent(document.querySelector('#conversations h2'), draw(cases, place))
  }

  const menu = document.querySelector<HTMLSelectElement>('#scenario')
  for (const { scenario } of conversations) menu?.add(new Option(scenario, scenario))
  menu?.addEventListener('change', () =>
    show(remember({ evidence: '', session: '', turn: '', conversation: menu.value })),
  )
  return {
    keys: ['conversation', 'evidence', 'session', 'turn'],
    show,
    focus() {
      const target = find('.target') ?? find('li.chosen') ?? find('[open] > summary')
      reveal(target ?? byId('conversations'), target?.matches('li') ? 'center' : 'start')
    },
  }
}
