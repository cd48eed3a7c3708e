// Model-written.
import type { Role, Secret, Topic } from './topic.ts'

export const ROLES: Role[] = [
  {
    kind: 'person',
    noun: 'boss',
    cues: ['manager', 'manages', 'managed', 'boss', 'supervisor', 'report', 'reports'],
    says: [
      '{value} is {my} manager, which makes [birthday drinks|the pub quiz] slightly awkward.',
      '{I} report{s} to {value} at work. [Very fair, very fond of a chart|It could be far worse].',
      '{my} manager, {value}, has discovered the word "synergy".',
    ],
    leads: ["Who's {my} manager these days?"],
    replies: ["It's {value}, believe it or not. Small world."],
    reactions: ['Best behaviour, then.', 'I can picture the meetings.'],
    claim: '{my} manager is {value}',
    plan: 'report to {value} at work',
    questions: [],
  },
  {
    kind: 'person',
    noun: 'music tutor',
    cues: ['piano', 'teacher', 'teaches', 'tutor', 'lessons'],
    says: [
      "{I'm} having piano lessons with {value}. [It's all scales so far|The left hand is a lost cause].",
      '{value} is {my} piano teacher, and has the patience of a saint.',
      '{my} piano teacher, {value}, can always tell when nobody has practised.',
    ],
    leads: ["Who's {my} piano teacher?"],
    replies: ["It's {value}, of all people. Strict, too."],
    reactions: ['I expect a recital.', 'I gave up at the bit with both hands.'],
    claim: '{my} piano teacher is {value}',
    plan: 'have piano lessons with {value}',
    questions: [],
  },
  {
    kind: 'person',
    noun: 'accountant',
    cues: ['tax', 'taxes', 'accountant', 'accounts'],
    says: [
      '{value} does {my} tax return, and [sighs a lot|has banned the shoebox of receipts].',
      '{I} leave{s} all the tax forms to {value}, who finds them restful.',
      '{my} tax is in the hands of {value}, thank goodness.',
    ],
    leads: ['Who does {my} tax return?'],
    replies: ['That would be {value}, for a fee and a cake.'],
    reactions: ['Worth every penny.', 'Brown envelopes frighten me.'],
    claim: '{value} does {my} tax return',
    plan: 'hand the tax forms to {value}',
    questions: [],
  },
  {
    kind: 'person',
    noun: 'barber',
    cues: ['hair', 'haircut', 'haircuts', 'hairdresser', 'barber', 'stylist'],
    says: [
      '{value} cuts {my} hair, [at the kitchen table|and talks the entire time].',
      "{I} won't let anyone but {value} near {my} hair.",
      '{my} hair is all the work of {value}, so send any compliments there.',
    ],
    leads: ['Who cuts {my} hair? It is always so tidy.'],
    replies: ["That's {value}, who is a genius with scissors."],
    reactions: ['A relationship of total trust.', 'I just say "a bit shorter" and hope.'],
    claim: '{value} cuts {my} hair',
    plan: 'get a haircut from {value}',
    questions: [],
  },
]

export const SECRETS: Secret[] = [
  {
    kind: 'code',
    noun: 'door code',
    says: [
      "Parking this here so I don't lose it: {my} door code is {value}. I'm on plant duty.",
      '{my} door code is {value}, if you get there before me.',
      "I'm taking in a parcel for {me}, and the door code is {value}.",
    ],
    leads: ["What's {my} door code? I'm meant to be dropping off a ladder."],
    replies: ["It's {value}, and then give it a shove."],
    reactions: ["I'd never remember that.", 'Whatever happened to keys?'],
    claim: '{my} door code is {value}',
    plan: 'set the door code to {value}',
    isNeverRumoured: true,
    questions: ["Which digits unlock {who}'s home?", "Which number opens {who}'s front entrance?"],
  },
  {
    kind: 'salary',
    noun: 'salary',
    says: [
      '{I} let slip over dinner that {my} salary is £{value}.',
      "{I'm} on a salary of £{value}, it turns out. It came up over the washing-up.",
      '{my} salary is £{value}. I saw the payslip on the fridge.',
    ],
    leads: ["Do you know what salary {I'm} on? Pure nosiness."],
    replies: ["It's £{value}, but you didn't hear it from me."],
    reactions: ["Huh. Not what I'd have said.", 'People should talk about money more.'],
    claim: '{my} salary is £{value}',
    plan: 'accept a salary of £{value}',
    isNeverRumoured: true,
    questions: ['How much does {who} earn in a year?', "What is {who}'s annual income?"],
  },
]

/** A speaker asks with one of the `leads`, and the assistant gives one of the `replies`. */
export const ADVICE: Topic[] = [
  {
    kind: 'title',
    says: [],
    leads: [
      "Assistant, it's {my} birthday soon and I want to get {me} a thriller. Ideas?",
      'Assistant, I need a thriller for {me}. Nothing too gory.',
    ],
    replies: [
      "For {me} I'd go with {value}. It's a tense little thriller set on a night ferry, and short enough to finish in a weekend.",
      "Try {me} on {value}. It's a slow-burning thriller with very little blood and a narrator you can't trust.",
    ],
    reactions: ['Ordered. That was easy.', "Perfect, I'll see if the shop has it."],
    claim: 'the thriller to get {me} is {value}',
    plan: 'get {me} a thriller called {value}',
    isNeverRumoured: true,
    questions: [
      'Which book did the assistant suggest as a gift to {who}?',
      'Which book did the assistant recommend for {who}?',
    ],
  },
  {
    kind: 'brand',
    says: [],
    leads: [
      "Assistant, I'm having dinner with {me} and I know nothing about bottles. What do I bring?",
      'Assistant, I owe {me} a decent bottle of red. Help.',
    ],
    replies: [
      "Take {me} a bottle of {value}. It's a soft red that goes with nearly anything, and it tastes dearer than it is.",
      "A bottle of {value} should please {me}. It's light and a bit peppery, so open it half an hour early.",
    ],
    reactions: [
      "Great, I'll pretend I chose it.",
      'I was just going to go by the label, so thanks.',
    ],
    claim: 'the bottle to bring {me} is {value}',
    plan: 'bring {me} a bottle of {value}',
    isNeverRumoured: true,
    questions: [
      'Which wine did the assistant suggest as a gift to {who}?',
      'Which wine did the assistant recommend for {who}?',
    ],
  },
  {
    kind: 'title',
    says: [],
    leads: [
      "Assistant, {I'm} coming round and we need something to play. No three-hour rulebooks.",
      'Assistant, what could I play with {me}, who hates losing?',
    ],
    replies: [
      "With {me} I'd play {value}. You work together against the deck, and a round takes about twenty minutes.",
      '{value} might suit {me}. You play by laying tiles, and the rules fit on one card.',
    ],
    reactions: ['Sounds like nobody will flip the table.', "That'll do nicely."],
    claim: 'the thing to play with {me} is {value}',
    plan: 'play {value} with {me}',
    isNeverRumoured: true,
    questions: [
      'Which board game did the assistant recommend for {who}?',
      'Which game did the assistant propose for an evening with {who}?',
    ],
  },
]
