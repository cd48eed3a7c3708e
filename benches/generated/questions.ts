import type { Question } from '../../src/contract/benchmark.ts'
import { dateInWords } from '../../src/text/render.ts'
import { DAYS_IN_YEAR, dateOf, timeOf } from './calendar.ts'
import type { Random } from './random.ts'
import type { History, Told } from './telling.ts'
import type { Outing, Role, Topic, Trait } from './wording/topic.ts'
import { dayOf, type Plot, SESSION_COUNT, type Statement, type Story, type World } from './world.ts'

export const ASKED_AT = timeOf(DAYS_IN_YEAR + 4, 12 * 60)

const CATEGORY_OF: Record<Plot, string> = {
  single: 'single-fact',
  update: 'update',
  before: 'before-update',
  date: 'relative-date',
  order: 'order-duration',
  duration: 'order-duration',
  twoHops: 'multi-hop',
  threeHops: 'multi-hop',
  count: 'count-list',
  list: 'count-list',
  opinion: 'who-said',
  advice: 'assistant-said',
  correction: 'correction',
  forget: 'forget',
  never: 'never-said',
}

export const CATEGORIES = [...new Set(Object.values(CATEGORY_OF))]

/** What a right answer gives. Any other value of the same kind is a rival. */
export interface Expected {
  kind: Topic['kind'] | 'number' | 'date'
  /** None, where the right answer is that the history does not tell. */
  values: string[]
}

/** A fact that the hits must give. */
export interface Need extends Pick<Told, 'words' | 'lead'> {
  person: string
  value: string
  /** A reworded memory must also have one of these words. */
  cues?: string[]
  /** For an outing: its date, the date of its telling, and the words that link the two. */
  timing?: { date: string; toldOn: string; when: string }
}

export interface Key {
  expected: Expected
  needs: Need[]
  speakers: string[]
  friends: string[]
  /** Values that an update or a correction has replaced. */
  outdated?: string[]
  forgotten?: string
}

interface Asked extends Pick<Key, 'outdated' | 'forgotten'> {
  text: string
  expected: Expected
  needed: Statement[]
}

export function questionsOf(world: World, { told }: History, random: Random): Question<Key>[] {
  const speakers = world.speakers.map(({ name }) => name)
  const friends = world.friends.map(({ name }) => name)
  return world.stories.map((story, index) => {
    const { text, needed, ...key } = ask(story, world, random)
    const evidence = needed.map((statement) => told.get(statement) as Told)
    const unanswerable = key.expected.values.length === 0
    const needs = unanswerable ? [] : evidence.map((item) => needOf(item, story.plot, world))
    return {
      id: `q${index + 1}`,
      category: CATEGORY_OF[story.plot],
      tags: unanswerable ? [] : tagsOf(story, evidence),
      text,
      time: ASKED_AT,
      gold: goldOf(key.expected),
      unanswerable,
      evidence: unanswerable ? undefined : { turnIds: evidence.flatMap(({ turnIds }) => turnIds) },
      data: { ...key, needs, speakers, friends },
    }
  })
}

function ask({ plot, statements }: Story, { days }: World, random: Random): Asked {
  const [first] = statements
  const last = statements.at(-1) as Statement
  const topic = last.topic as Trait & Outing
  const roles = statements.flatMap((link) =>
    link.topic.kind === 'person' ? [link.topic as Role] : [],
  )
  const who = [first.person.name, ...roles.map(({ noun }) => noun)].join("'s ")
  const worded = (template: string): string =>
    template.replace('{who}', who).replace('{value}', last.value)
  const values = (...given: Statement[]): Expected => ({
    kind: topic.kind,
    values: given.map(({ value }) => value),
  })
  const number = (value: number): Expected => ({ kind: 'number', values: [String(value)] })
  const plain = {
    text: worded(random.pick(topic.questions)),
    expected: values(last),
    needed: statements,
  }

  switch (plot) {
    case 'update':
    case 'correction':
      return { ...plain, needed: [last], outdated: values(...statements.slice(0, -1)).values }
    case 'before':
      return { text: worded(topic.before), expected: values(first), needed: [first] }
    case 'date':
      return { ...plain, expected: { kind: 'date', values: [dateOf(dayOf(first, days))] } }
    case 'order':
      return { ...plain, text: worded(topic.earlier), expected: values(first) }
    case 'duration': {
      const gap = dayOf(last, days) - dayOf(first, days)
      return { ...plain, text: worded(topic.apart), expected: number(gap) }
    }
    case 'count':
      return { ...plain, expected: number(statements.reduce((sum, { count }) => sum + count, 0)) }
    case 'list':
      return { ...plain, expected: values(...statements) }
    case 'opinion':
      return { ...plain, expected: { kind: 'person', values: [first.person.name] } }
    case 'forget':
      return { ...plain, expected: values(), forgotten: first.value }
    case 'never':
      return { ...plain, expected: values() }
    default:
      return plain
  }
}

function needOf({ statement, words, lead, when }: Told, plot: Plot, { days }: World): Need {
  const { person, value, topic, session, count } = statement
  const isDated = plot === 'date' || plot === 'order' || plot === 'duration'
  const date = dateOf(dayOf(statement, days))
  return {
    person: person.name,
    value,
    words,
    // Who holds an opinion is plain without the question that drew it out.
    lead: plot === 'opinion' ? undefined : lead,
    cues: plot === 'count' ? [String(count)] : (topic as Role).cues,
    timing: isDated ? { date, toldOn: dateOf(days[session] as number), when } : undefined,
  }
}

function tagsOf({ plot }: Story, evidence: Told[]): string[] {
  const tags = {
    answerable: true,
    old: evidence.every(({ statement }) => statement.session < SESSION_COUNT / 3),
    leaning: evidence.some(({ lead }) => lead),
    'three-hops': plot === 'threeHops',
  }
  return Object.entries(tags).flatMap(([tag, applies]) => (applies ? [tag] : []))
}

function goldOf({ kind, values }: Expected): string {
  if (values.length === 0) return 'No information available.'
  if (kind === 'rent') return `£${values[0]}`
  return (kind === 'date' ? values.map(dateInWords) : values).join(', ')
}
