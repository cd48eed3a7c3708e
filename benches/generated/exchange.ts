import { weekdayOf } from './calendar.ts'
import type { Random } from './random.ts'
import type { Person } from './vocabulary.ts'
import { say, type Voice } from './voice.ts'
import * as frames from './wording/frames.ts'
import type { Secret, Trait } from './wording/topic.ts'
import type { Statement } from './world.ts'

const LEANING_PERCENT = 30
const ASIDE_PERCENT = 25
const AFTERTHOUGHT_PERCENT = 15

export interface Line {
  /** The assistant, if there is none. */
  speaker?: Person
  text: string
  tells?: Telling
  /** It starts with talk of something else, and needs no other opening. */
  hasAside?: boolean
}

/** How a statement came out. */
export interface Telling {
  statement: Statement
  words: string
  /** The end of the turn before, if the words lean on it. */
  lead?: string
  /** How it put the day of an outing. */
  when: string
}

export interface Scene {
  speakers: [Person, Person]
  day: number
  random: Random
}

const NEAR_MISSES = {
  guess: [frames.GUESSES, frames.AFTER_GUESSES],
  denial: [frames.DENIALS, frames.AFTER_DENIALS],
  dropped: [frames.DROPPED_PLANS, frames.AFTER_DROPPED_PLANS],
  correction: [frames.CORRECTIONS, frames.AFTER_CORRECTIONS],
} as const

/** The few lines in which a statement is made and answered. */
export function exchangeOf(statement: Statement, { speakers, day, random }: Scene): Line[] {
  const { act, topic, person, speaker, daysAgo } = statement
  const { phrase = '{value}', noun = '', stills, changes } = topic as Trait & Secret
  const listener = speakers[0] === speaker ? speakers[1] : speakers[0]
  const isOwn = person === speaker
  const isWeekdayNamed = daysAgo > 1 && daysAgo < 7 && random.chance(50)
  const when = isWeekdayNamed ? `on ${weekdayOf(day - daysAgo)}` : frames.DAYS_AGO.get(daysAgo)
  const slots = {
    value: statement.value,
    count: String(statement.count),
    when: when as string,
    claim: topic.claim,
    mistake: topic.claim.replace('{value}', statement.mistake ?? ''),
    plan: topic.plan,
    phrase,
    noun,
  }
  const word = (templates: readonly string[], voice: Voice): string =>
    say(random.deal(templates), voice, slots, random)
  const telling = (words: string, lead?: string): Telling => ({
    statement,
    words,
    lead,
    when: slots.when,
  })

  /** The statement with its reaction, often wrapped in talk of something else. */
  function remark(words: string, reactions: readonly string[], lead?: string): Line[] {
    const aside = !lead && random.chance(ASIDE_PERCENT) ? [word(frames.ASIDES, 'I')] : []
    const [afterthought, response] = random.chance(AFTERTHOUGHT_PERCENT)
      ? random.deal(frames.AFTERTHOUGHTS)
      : []
    const reaction = word(reactions, isOwn ? 'you' : person.pronoun)
    return [
      {
        speaker,
        text: [...aside, words, afterthought].join(' ').trim(),
        tells: telling(words, lead),
        hasAside: aside.length > 0,
      },
      { speaker: listener, text: [reaction, response].join(' ').trim() },
    ]
  }

  function maybeLeaning(
    alone: string[],
    leads: string[],
    replies: string[],
    after: string[],
  ): Line[] {
    if (!random.chance(LEANING_PERCENT)) return remark(word(alone, isOwn ? 'I' : person), after)
    const lead = word(leads, isOwn ? 'you' : person)
    const reply = word(replies, isOwn ? 'I' : person.pronoun)
    return [{ speaker: listener, text: lead }, ...remark(reply, after, lead)]
  }

  switch (act) {
    case 'fact':
      return maybeLeaning(topic.says, topic.leads, topic.replies, topic.reactions)
    case 'change':
      return maybeLeaning(changes, stills, frames.NO_LONGERS, frames.AFTER_CHANGES)
    case 'advice': {
      const advice = word(topic.replies, person)
      return [
        { speaker, text: word(topic.leads, person) },
        { text: advice, tells: telling(advice) },
        { speaker, text: word(topic.reactions, 'I') },
      ]
    }
    case 'forget': {
      const request = word(frames.REQUESTS_TO_FORGET, person)
      return [
        { speaker, text: request, tells: telling(request) },
        { text: word(frames.PROMISES_TO_FORGET, 'I') },
      ]
    }
    default: {
      const [wordings, reactions] = NEAR_MISSES[act]
      // It is the speaker who plans a present, not the friend who would get it.
      const isPresent = act === 'dropped' && topic.says.length === 0
      const words = word(isPresent ? frames.DROPPED_PRESENTS : wordings, isOwn ? 'I' : person)
      return remark(words, reactions)
    }
  }
}
