import type { Kind } from './names.ts'

/**
 * The ways to talk about one sort of fact. Templates are written in the first person, with the
 * words that follow the fact's subject in braces: `{I} live{s}` may become "Odile lives".
 * `[this|that]` is a free choice. Questions share no word of meaning with the other templates.
 */
export interface Topic {
  /** What `{value}` is drawn from. */
  kind: Kind | 'person'
  /** Statements that can be understood alone. */
  says: string[]
  /** A question from the other speaker, and replies that mean little without it. */
  leads: string[]
  replies: string[]
  reactions: string[]
  /** The fact as a clause, to be guessed, denied or corrected. */
  claim: string
  /** What follows "was going to". */
  plan: string
  /** Nobody would spread a rumour about it, so there is none to deny. */
  isNeverRumoured?: boolean
  /** `{who}` is the subject. */
  questions: string[]
}

/** Something that is true of a person until it changes. */
export interface Trait extends Topic {
  /** The value as it is said alone, if not just `{value}`. */
  phrase?: string
  changes: string[]
  /** Asks whether the old value still applies. */
  stills: string[]
  /** Asks for the value that came before `{value}`. */
  before: string
}

/** Something that happened on one day, `{when}`. */
export interface Outing extends Topic {
  earlier: string
  apart: string
}

/** What one person is to another. */
export interface Role extends Topic {
  /** As questions put it. */
  noun: string
  /** A reworded memory needs one of these, since two names alone say nothing. */
  cues: string[]
}

export interface Secret extends Topic {
  /** What the assistant is asked to forget. */
  noun: string
}
