import type { Random } from './random.ts'
import type { Person, Vocabulary } from './vocabulary.ts'
import { FEATS, HAULS, OPINIONS, OUTINGS } from './wording/doings.ts'
import { DAYS_AGO } from './wording/frames.ts'
import { ADVICE, ROLES, SECRETS } from './wording/people.ts'
import type { Topic } from './wording/topic.ts'
import { TRAITS } from './wording/traits.ts'

export const SESSION_COUNT = 30
const DAYS_PER_SESSION = 12
const LAST = SESSION_COUNT - 1

export const NEAR_MISSES = ['guess', 'denial', 'dropped'] as const

/** Something that comes up in one session. */
export interface Statement {
  act: 'fact' | 'advice' | 'change' | 'correction' | 'forget' | (typeof NEAR_MISSES)[number]
  topic: Topic
  /** Whom it is about. */
  person: Person
  /** Who says it, or asks the assistant for it. */
  speaker: Person
  value: string
  session: number
  /** The value that a correction takes back. */
  mistake?: string
  /** How long before the session it happened, and how many things were bought. */
  daysAgo: number
  count: number
}

/** The statements that one question rests on, in order. */
export interface Story {
  plot: Plot
  statements: [Statement, ...Statement[]]
}

export interface World {
  speakers: [Person, Person]
  friends: Person[]
  /** The day of each session. */
  days: number[]
  statements: Statement[]
  stories: Story[]
}

/** How many stories of each plot a world has. Chains come first, while everyone is still free. */
const PLOTS = {
  threeHops: 1,
  twoHops: 2,
  single: 4,
  update: 3,
  before: 2,
  correction: 2,
  never: 2,
  date: 3,
  order: 1,
  duration: 1,
  count: 1,
  list: 1,
  opinion: 2,
  advice: 3,
  forget: 2,
}

export type Plot = keyof typeof PLOTS

/** The sessions in which each value of a changing trait may be told. */
type Period = { from: number; to: number }
const CHANGED_ONCE = [
  { from: 0, to: 12 },
  { from: 16, to: LAST },
]
const CHANGED_TWICE = [
  { from: 0, to: 7 },
  { from: 11, to: 17 },
  { from: 21, to: LAST },
]
const CHANGED_EARLY = [
  { from: 0, to: 4 },
  { from: 10, to: LAST },
]

// A copy is dealt as a deck of its own, so that no trait changes in two stories.
const CHANGEABLE = [...TRAITS]
const LAGS = [...DAYS_AGO.keys()]

/** A year in the lives of two friends and the people they know. */
export function createWorld(vocabulary: Vocabulary, random: Random): World {
  const { people } = vocabulary
  const speakers = people.slice(0, 2) as [Person, Person]
  const friends = people.slice(2)
  const days = Array.from(
    { length: SESSION_COUNT },
    (_, session) => session * DAYS_PER_SESSION + random.between(2, DAYS_PER_SESSION),
  )
  const statements: Statement[] = []
  const taken = new Map<Topic, Person[]>()

  /** Nobody has two stories on one topic, which is what keeps every answer the only one. */
  function reserve(topic: Topic, candidates: Person[]): Person {
    const busy = taken.get(topic) ?? []
    const person = random.pick(candidates.filter((candidate) => !busy.includes(candidate)))
    taken.set(topic, [...busy, person])
    return person
  }

  function state(topic: Topic, person: Person, given: Partial<Statement> = {}): Statement {
    const statement: Statement = {
      act: 'fact',
      topic,
      person,
      speaker: speakers.includes(person) ? person : random.pick(speakers),
      value: topic.kind === 'person' ? '' : random.deal(vocabulary.values[topic.kind]),
      session: random.between(0, LAST),
      daysAgo: random.pick(LAGS),
      count: random.between(6, 29),
      ...given,
    }
    statements.push(statement)
    return statement
  }

  function addNearMisses(topic: Topic, person: Person): void {
    // Nobody guesses about their own life.
    const fits = { guess: friends.includes(person), denial: !topic.isNeverRumoured, dropped: true }
    const acts = random.shuffled(NEAR_MISSES.filter((act) => fits[act]))
    for (const act of acts.slice(0, random.between(1, 2))) state(topic, person, { act })
  }

  /** A story's topic and subject, with its near misses and the same said of someone else. */
  function begin(topics: Topic[], candidates = people): [Topic, Person] {
    const topic = random.deal(topics)
    const person = reserve(topic, candidates)
    state(topic, reserve(topic, candidates), { act: topics === ADVICE ? 'advice' : 'fact' })
    addNearMisses(topic, person)
    return [topic, person]
  }

  /** Different sessions, in order. */
  function sessions(count: number): number[] {
    const chosen = random.shuffled([...days.keys()]).slice(0, count)
    return chosen.sort((a, b) => a - b)
  }

  /** Each speaker has a chain through the same roles, and the second one's is the near miss. */
  function chain(hops: number): Statement[] {
    const roles = Array.from({ length: hops - 1 }, () => random.deal(ROLES))
    const trait = random.deal(TRAITS)
    const [asked = []] = random.shuffled(speakers).map((speaker) => {
      const when = random.shuffled(sessions(hops))
      let person = speaker
      const links = roles.map((role) => {
        const next = random.deal(friends)
        const link = state(role, person, { value: next.name, session: when.pop() })
        person = next
        return link
      })
      return [...links, state(trait, reserve(trait, [person]), { session: when.pop() })]
    })
    addNearMisses(trait, (asked.at(-1) as Statement).person)
    return asked
  }

  function changing(periods: Period[]): Statement[] {
    const subject = begin(CHANGEABLE)
    return periods.map(({ from, to }, index) =>
      state(...subject, { act: index ? 'change' : 'fact', session: random.between(from, to) }),
    )
  }

  /** A statement, and the same speaker taking it back in a later session. */
  function retracted(topics: Topic[], act: 'correction' | 'forget'): Statement[] {
    const subject = begin(topics, friends)
    const first = state(...subject, { session: random.between(0, LAST - 4) })
    const session = first.session + random.between(1, 4)
    return [
      first,
      state(...subject, { act, session, speaker: first.speaker, mistake: first.value }),
    ]
  }

  /** In the order in which they happened, which need not be the order of telling. */
  function twoOutings(): Statement[] {
    const subject = begin(OUTINGS)
    const first = state(...subject, { session: random.between(0, LAST - 3) })
    const session = first.session + random.between(1, 3)
    const gapAfter = (lag: number): number => (days[session] as number) - lag - dayOf(first, days)
    const daysAgo = random.pick(LAGS.filter((lag) => Math.abs(gapAfter(lag)) > 2))
    const second = state(...subject, { session, daysAgo })
    return gapAfter(daysAgo) > 0 ? [first, second] : [second, first]
  }

  function several(topics: Topic[]): Statement[] {
    const subject = begin(topics)
    return sessions(3).map((session) => state(...subject, { session }))
  }

  const writers: Record<Plot, () => Statement[]> = {
    threeHops: () => chain(3),
    twoHops: () => chain(2),
    single: () => [state(...begin(TRAITS))],
    update: () => changing(random.chance(30) ? CHANGED_TWICE : CHANGED_ONCE),
    before: () => changing(CHANGED_EARLY),
    correction: () => retracted(TRAITS, 'correction'),
    never: () => [state(...begin(TRAITS, friends), { act: 'denial' })],
    date: () => [state(...begin(OUTINGS))],
    order: twoOutings,
    duration: twoOutings,
    count: () => several(HAULS),
    list: () => several(FEATS),
    opinion: () => [state(...begin(OPINIONS, speakers))],
    advice: () => [state(...begin(ADVICE, friends), { act: 'advice' })],
    forget: () => retracted(SECRETS, 'forget'),
  }
  const stories = (Object.keys(PLOTS) as Plot[]).flatMap((plot) =>
    Array.from({ length: PLOTS[plot] }, () => ({ plot, statements: writers[plot]() }) as Story),
  )
  return { speakers, friends, days, statements, stories }
}

/** The day on which an outing took place. */
export function dayOf({ session, daysAgo }: Statement, days: number[]): number {
  return (days[session] as number) - daysAgo
}
