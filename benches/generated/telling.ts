import type { Turn } from '../../src/contract/adapter.ts'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import { groupBy } from '../../src/support/collections.ts'
import { DAYS_IN_YEAR, timeOf } from './calendar.ts'
import { exchangeOf, type Line, type Scene, type Telling } from './exchange.ts'
import type { Random } from './random.ts'
import type { Person, Vocabulary } from './vocabulary.ts'
import { say } from './voice.ts'
import { OUTINGS } from './wording/doings.ts'
import { ERRANDS } from './wording/errands.ts'
import { BRIDGES, CALLS_FOR_NEWS, FAREWELLS, GREETINGS, PIVOTS } from './wording/frames.ts'
import type { Kind } from './wording/names.ts'
import { SMALL_TALK } from './wording/small-talk.ts'
import { TRAITS } from './wording/traits.ts'
import { NEAR_MISSES, SESSION_COUNT, type Statement, type World } from './world.ts'

/** 20,000 tokens. */
export const STORY_CHARACTERS = 80_000
export const SESSION_CHARACTERS = STORY_CHARACTERS / SESSION_COUNT
// A greeting, a farewell, the pivots, and half of the script that takes a session past its length.
const RESERVED_CHARACTERS = 450
const GOSSIP_PER_SESSION = 4

const SCRIPTS = [SMALL_TALK, ERRANDS].flatMap((scripts) => scripts.trim().split('\n\n'))
const GOSSIP_TOPICS = [...TRAITS, ...OUTINGS]

export interface Told extends Telling {
  /** The turn with the words, after the one that they lean on. */
  turnIds: string[]
}

export interface History {
  sessions: HistorySession[]
  told: Map<Statement, Told>
}

/** The sessions in which the world's statements come up. Every split has these. */
export function tell(world: World, random: Random): History {
  const told = new Map<Statement, Told>()
  let length = 0
  const sessions = world.days.map((day, index) => {
    const statements = world.statements.filter(({ session }) => session === index)
    const room = (index + 1) * SESSION_CHARACTERS - length
    const passages = passagesOf(statements, room, world.friends, { ...world, day, random })
    const session = sessionOf(`s${index + 1}`, passages, day, random, told)
    length += lengthOf(session.turns)
    return session
  })
  return { sessions, told }
}

/**
 * Further sessions for the larger splits: small talk, facts about strangers, and near misses about
 * the world's own people. None of it is an answer to anything.
 */
export function distraction(
  world: World,
  common: Vocabulary,
  sessionCount: number,
  random: Random,
): HistorySession[] {
  function gossip(): Statement {
    const topic = random.deal(GOSSIP_TOPICS)
    const isOfStranger = random.chance(80)
    return {
      act: isOfStranger ? 'fact' : random.pick(NEAR_MISSES),
      topic,
      person: random.pick(isOfStranger ? common.people : world.friends),
      speaker: random.pick(world.speakers),
      value: random.pick(common.values[topic.kind as Kind]),
      session: 0,
      daysAgo: random.between(1, 7),
      count: 0,
    }
  }

  const everyone = [...world.friends, ...common.people]
  let length = 0
  return Array.from({ length: sessionCount }, (_, index) => {
    const day = random.between(0, DAYS_IN_YEAR - 1)
    const statements = Array.from({ length: GOSSIP_PER_SESSION }, gossip)
    const room = (index + 1) * SESSION_CHARACTERS - length
    const passages = passagesOf(statements, room, everyone, { ...world, day, random })
    const session = sessionOf(`x${index + 1}`, passages, day, random)
    length += lengthOf(session.turns)
    return session
  })
}

/** One subject of a chat. */
interface Passage {
  lines: Line[]
  /** What leads into it. */
  link?: string
}

/** A chat in order: small talk, the news person by person, and enough more talk to fill the room. */
function passagesOf(
  statements: Statement[],
  room: number,
  friends: Person[],
  scene: Scene,
): Passage[] {
  const { random } = scene
  const play = (scripts: string[]): Passage => ({
    lines: perform(random.deal(scripts), random.pick(friends), scene),
  })
  const byPerson = groupBy(random.shuffled(statements), ({ person }) => person)
  const news: Passage[] = [...byPerson].flatMap(([person, own]) =>
    own.map((statement, index) => {
      const isBridged = index > 0 && !scene.speakers.includes(person)
      const link = isBridged ? random.deal(BRIDGES) : undefined
      return { lines: exchangeOf(statement, scene), link }
    }),
  )
  if (news[0] && news.length > 2) news[0].link = random.deal(CALLS_FOR_NEWS)

  const talk: Passage[] = []
  const length = (): number => lengthOf([...news, ...talk].flatMap(({ lines }) => lines))
  while (length() < room - RESERVED_CHARACTERS) talk.push(play(SCRIPTS))
  const before = talk.splice(0, random.between(0, talk.length))
  return [play(GREETINGS), ...before, ...news, ...talk, play(FAREWELLS)]
}

function perform(script: string, friend: Person, { speakers, random }: Scene): Line[] {
  const [a, b] = random.shuffled(speakers) as [Person, Person]
  const cast: Record<string, Person | undefined> = { a, b }
  const lines = say(script, friend, { b: b.name }, random).split('\n')
  return lines.map((line) => {
    const colon = line.indexOf(': ')
    const text = line.charAt(colon + 2).toUpperCase() + line.slice(colon + 3)
    return { speaker: cast[line.slice(0, colon).toLowerCase()], text }
  })
}

/** Whoever ends one subject and starts the next does so in one turn. */
function sessionOf(
  id: string,
  passages: Passage[],
  day: number,
  random: Random,
  told?: History['told'],
): HistorySession {
  const turns: Turn[] = []
  for (const [place, { lines, link }] of passages.entries()) {
    for (const [index, { speaker, text, tells, hasAside }] of lines.entries()) {
      const last = turns.at(-1)
      const goesOn = last !== undefined && last.speaker === speaker?.name
      const isTurnAround = goesOn && place > 1 && place < passages.length - 1
      const needsPivot = isTurnAround && !text.startsWith('Assistant')
      const opening = index > 0 || hasAside ? '' : (link ?? (needsPivot ? random.deal(PIVOTS) : ''))
      const said = `${opening} ${text}`.trimStart()
      if (goesOn) last.text += ` ${said}`
      else turns.push(turnOf(`${id}.${turns.length + 1}`, speaker, said))
      if (!tells) continue
      const turnIds = turns.slice(tells.lead ? -2 : -1).map((turn) => turn.id)
      told?.set(tells.statement, { ...tells, turnIds })
    }
  }
  return { id, time: timeOf(day, random.between(9 * 60, 21 * 60)), turns }
}

function turnOf(id: string, speaker: Person | undefined, text: string): Turn {
  return speaker
    ? { id, role: 'user', speaker: speaker.name, text }
    : { id, role: 'assistant', text }
}

function lengthOf(lines: { text: string }[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0)
}
