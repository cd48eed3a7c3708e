// Model-written.
import type { Outing, Topic } from './topic.ts'

const race: Outing = {
  kind: 'village',
  says: [
    '{I} ran the {value} half marathon {when}, and [lost a toenail|got overtaken by a man dressed as a leek].',
    '{I} did the {value} half marathon {when}. [It was uphill both ways|The medal is the size of a saucer].',
    '{I} got round the half marathon at {value} {when}, [without walking once|in sideways rain].',
  ],
  leads: ["Didn't {I} have a half marathon coming up?", 'Any news on {my} half marathon?'],
  replies: [
    'Done and dusted. It was the {value} one, {when}.',
    'That was {when}, over at {value}. [Slow but upright|Never again, apparently].',
  ],
  reactions: [
    'That is so far. On purpose!',
    'Heroic. I get winded on escalators.',
    "That's earned a very large dinner.",
  ],
  claim: '{I} ran the {value} half marathon',
  plan: 'run the {value} half marathon',
  questions: ['On what date did {who} take part in a race?', "What was the date of {who}'s race?"],
  earlier: "Where was the earlier of {who}'s two races?",
  apart: "How long, in days, was the gap between {who}'s two races?",
}

const wedding: Outing = {
  kind: 'village',
  says: [
    '{I} {was} at a wedding in {value} {when}. [The speeches ran to two hours|There was a cheese tower].',
    "{I} went to a wedding in {value} {when} and [got put on the odd table|danced with a stranger's nan].",
    "{I} survived a colleague's wedding {when}, out at {value}, [in a leaking marquee|in brand new shoes].",
  ],
  leads: [
    "Didn't {I} have a wedding to go to?",
    'Has that wedding {I} got invited to happened yet?',
  ],
  replies: [
    'Yes, it was {when}, in a barn near {value}.',
    'It was {when}, out at {value}. [Everybody cried|The cake collapsed, but gently].',
  ],
  reactions: [
    'I do love a buffet.',
    'I only ever go for the dancing.',
    'They get more elaborate every year.',
  ],
  claim: '{I} went to a wedding in {value}',
  plan: 'go to a wedding in {value}',
  questions: [
    'On what date did {who} attend a marriage ceremony?',
    'What was the date of the marriage that {who} attended?',
  ],
  earlier: 'Where was the earlier of the two marriages that {who} attended?',
  apart: 'How long, in days, was the gap between the two marriages that {who} attended?',
}

const gig: Outing = {
  kind: 'band',
  says: [
    '{I} went to the {value} gig {when}, and [stood behind the tallest man alive|missed the last bus].',
    '{I} got a spare ticket for the {value} gig {when}. [Three encores|The floor was like flypaper].',
    '{I} {was} right at the front for a gig {when}, some lot called {value}.',
  ],
  leads: ["Didn't {I} have tickets for a gig?", 'Did {I} make it to that gig in the end?'],
  replies: [
    'Yes, {when}. They were called {value}, and they were deafening.',
    'It was {value}, {when}. [Sweaty but wonderful|They came on an hour late].',
  ],
  reactions: [
    'I need a seat at those things now.',
    'I hope earplugs were involved.',
    "I haven't been out that late in years.",
  ],
  claim: '{I} went to the {value} gig',
  plan: 'go to the {value} gig',
  questions: [
    'On what date did {who} attend a concert?',
    'What was the date of the concert that {who} saw?',
  ],
  earlier: 'Who performed at the earlier of the two concerts that {who} attended?',
  apart: 'How long, in days, was the gap between the two concerts that {who} attended?',
}

const pottery: Outing = {
  kind: 'village',
  says: [
    '{I} did a pottery workshop in {value} {when} and made [a sort of ashtray|a mug with no way in].',
    '{I} had a go on a pottery wheel {when}, at a studio in {value}.',
    '{I} spent the whole afternoon doing pottery in {value} {when}. [Clay everywhere|It is much harder than it looks].',
  ],
  leads: ['Did {I} ever use that pottery voucher?', "Wasn't there a pottery thing {I} had booked?"],
  replies: [
    'Yes, {when}, at a place in {value}. [The bowl is lopsided|Nothing exploded].',
    'That was {when}, over in {value}. [Very soothing, very messy|A jug was attempted].',
  ],
  reactions: [
    'I can guess what everyone is getting for their birthday.',
    "I've always fancied trying that.",
    'Wonky is charming.',
  ],
  claim: '{I} did a pottery workshop in {value}',
  plan: 'do a pottery workshop in {value}',
  questions: [
    'On what date did {who} take a ceramics class?',
    "What was the date of {who}'s ceramics lesson?",
  ],
  earlier: "Where was the earlier of {who}'s two ceramics classes?",
  apart: "How long, in days, was the gap between {who}'s two ceramics classes?",
}

export const OUTINGS = [race, wedding, gig, pottery]

/** Purchases of `{count}` things, to be added up. */
export const HAULS: Topic[] = [
  {
    kind: 'village',
    says: [
      '{I} came back from the {value} nursery with {count} seedlings and nowhere to put them.',
      '{I} picked up {count} seedlings at a stall in {value}. [They were practically free|No self-control].',
      '{I} only stopped in {value} for petrol, and somehow left with {count} seedlings.',
    ],
    leads: ['{have} {I} been at the seedlings again?'],
    replies: [
      'Afraid so. {count} of them, from a man in {value}.',
      'Just the {count}, from a shop in {value}.',
    ],
    reactions: [
      'The slugs will be thrilled.',
      "It'll be a jungle in there.",
      'There are worse vices.',
    ],
    claim: '{I} picked up {count} seedlings in {value}',
    plan: 'pick up {count} seedlings in {value}',
    questions: [
      'How many young plants has {who} bought in total?',
      'Altogether, how many plants has {who} purchased?',
    ],
  },
  {
    kind: 'village',
    says: [
      '{I} found {count} old LPs at a car boot sale in {value} and took the lot.',
      '{I} lugged {count} LPs back from a charity shop in {value}. [Mostly brass bands|On the bus].',
      '{I} haggled for a crate of {count} LPs at the {value} flea market, and won.',
    ],
    leads: ['{have} {I} been hunting for LPs again?'],
    replies: [
      'Guilty. {count} of them, from a junk shop in {value}.',
      'Only {count} this time, from a stall in {value}.',
    ],
    reactions: [
      'Those shelves are going to give way.',
      'I hope at least one of them plays.',
      'A collection is just hoarding in alphabetical order.',
    ],
    claim: '{I} got {count} LPs in {value}',
    plan: 'collect {count} LPs from someone in {value}',
    questions: [
      'How many vinyl records has {who} bought in total?',
      'Altogether, how many records has {who} acquired?',
    ],
  },
]

/** Things done one after another, to be listed. */
export const FEATS: Topic[] = [
  {
    kind: 'hill',
    says: [
      '{I} got to the top of {value} at the weekend. [The view was solid cloud|There was a sheep on the summit].',
      '{I} hiked up {value} with nothing but a flask and a bad map.',
      "{I've} ticked off another summit, {value}. [It's steeper than it sounds|Boots still drying].",
    ],
    leads: ['Did {I} get out hiking in the end?'],
    replies: ['Yes, all the way up {value}. [Blisters to prove it|Blowing a gale, of course].'],
    reactions: [
      'My knees hurt in sympathy.',
      "I'd have waited in the pub.",
      'Sandwiches do taste better up high.',
    ],
    claim: '{I} hiked up {value}',
    plan: 'hike up {value}',
    questions: ['Which hills has {who} climbed?', 'List the mountains that {who} has climbed.'],
  },
  {
    kind: 'title',
    says: [
      "{I've} just finished a novel called {value}, and [the ending is an outrage|it needed fewer uncles].",
      '{I} stayed up until two finishing {value}. [Six hundred pages|What a novel].',
      '{I} got through that novel {value} in [one weekend|a single train journey].',
    ],
    leads: ['Did {I} ever finish that enormous novel?'],
    replies: ['You mean {value}? Yes, every last page.'],
    reactions: [
      'No spoilers, please.',
      "I've been on the same chapter of mine for a month.",
      'Onto the pile it goes.',
    ],
    claim: '{I} finished the novel {value}',
    plan: 'start the novel {value}',
    questions: ['Which books has {who} read?', 'List the books that {who} has read.'],
  },
]

/** Only the speaker's name tells whose these are. */
export const OPINIONS: Topic[] = [
  {
    kind: 'title',
    says: [
      "I've been listening to a podcast called {value}, and it's [brilliant|the best thing I've heard in ages].",
      "I can't recommend the {value} podcast enough. [I missed my stop twice|I did all the ironing just to keep listening].",
      'That podcast {value} is superb. I [laughed out loud in the chemist|got through it in three days].',
    ],
    leads: ['Heard any good podcasts lately?'],
    replies: ['Oh, {value}, definitely. I think it is [wonderful|a small masterpiece].'],
    reactions: [
      "I'll add it to the queue.",
      'I always fall asleep to those.',
      'High praise, from you.',
    ],
    claim: '{I} love{s} the podcast {value}',
    plan: 'try the podcast {value}',
    questions: ['Who spoke highly of {value}?', 'Who was enthusiastic about {value}?'],
  },
  {
    kind: 'title',
    says: [
      'I sat through a film called {value}, and I want those hours back.',
      'I thought that film {value} was [dreadful|unbearable]. [Everybody whispers|Nothing happens, twice].',
      'Do not bother with the film {value}. I [was bored stiff|cheered when it ended].',
    ],
    leads: ['Seen any films lately?'],
    replies: ['Only {value}, and I [hated every minute|thought it was rubbish].'],
    reactions: [
      'Consider me warned.',
      'Now I sort of want to see it.',
      'Tell me how you really feel.',
    ],
    claim: '{I} hated the film {value}',
    plan: 'watch the film {value}',
    questions: ['Who spoke badly of {value}?', 'Who complained about {value}?'],
  },
]
