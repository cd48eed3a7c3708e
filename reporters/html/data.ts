// What the pages carry as JSON for their scripts.

export type Verdict = 'right' | 'partial' | 'wrong' | 'error' | 'ungraded'

export interface PageMemory {
  text: string
  time?: string
  validUntil?: string
  turnIds?: string[]
  sessionId?: string
}

/** A memory is written once. Later hits give its position among all memories written. */
export type PageHit = [memory: PageMemory | number, score?: number]

/** A turn, an annotation or a session that a question rests on. */
export interface PageQuote {
  sessionId?: string
  time?: string
  turnId?: string
  speaker?: string
  text?: string
  annotation?: string
  estimated?: boolean
}

type Scores = Record<string, number>

export interface PageCase {
  id: string
  scenario: string
  /** The category, then the tags. */
  groups: string[]
  question: string
  gold?: string
  answer?: string
  verdict: Verdict
  /** Against the baseline. */
  flip?: 'better' | 'worse'
  cause?: { name: string; text: string }
  scores: Scores
  choices?: { letter: string; text: string; isRight: boolean; isChosen: boolean }[]
  /** Labelled texts, such as the judge's reason. */
  remarks: [label: string, text: string][]
  /** An ungraded rubric's nuggets have no score. */
  nuggets?: { text: string; score?: number; reason?: string }[]
  evidence?: { turnIds?: string[]; sessionIds?: string[] }
  /** An agent's searches, each with the positions of its hits. */
  queries?: { text: string; hits: number[]; time: string }[]
  /** Like a memory, a quote is written once. */
  quotes: (PageQuote | number)[]
  hits: PageHit[]
  /** Positions of the hits whose text has evidence, by estimate. */
  evidenceHits?: number[]
  /** Where the hits' text has each evidence turn, by estimate: a rank, or 0 for nowhere. */
  textRanks?: [turnId: string, rank: number][]
  /** How many memories were retrieved, shown or not. Left out if there was no search. */
  memoryCount?: number
}

export interface PageBaseline {
  /** The scores that the gated metric is made from. */
  scoreNames: string[]
  /** The baseline's, for each question that changed. */
  scores: [id: string, scores: Scores][]
}

/** Two runs of a comparison. */
export interface PagePair {
  /** Names the pair in the address. */
  key: string
  /** Their positions, and their labels. */
  runs: number[]
  sides: [string, string]
  scoreNames: string[]
  /** Ids of the questions on which the second run did worse, and better. */
  worse: string[]
  better: string[]
}

export interface PageSession {
  id: string
  time?: string
  annotations?: string[]
  turns: [id: string, speaker: string, text: string][]
}

export interface PageConversation {
  scenario: string
  sessions: PageSession[]
  /** How many sessions the history has, shown or not. */
  sessionCount: number
}
