// Model-written. What fits around any topic, and what holds a conversation together.

export const GUESSES = [
  'I have a vague idea that {claim}, but I could be making that up.',
  'At a guess, {claim}. It really is only a guess, though.',
  "Maybe {claim}? No, I'm not sure at all, ignore me.",
  "I was wondering whether {claim}. I've got nothing to go on, mind you.",
  'Did I dream that {claim}? I may well have.',
  "Part of me suspects {claim}, but don't quote me.",
]

export const AFTER_GUESSES = [
  'No idea, sorry.',
  'Your guess is as good as mine.',
  "Doesn't ring a bell.",
  "You'd have to ask.",
  "I wouldn't put money on it.",
  "Couldn't tell you.",
  'You do have a history of inventing these things.',
]

export const DENIALS = [
  "Somebody's been saying {claim}. Not true, for the record.",
  "There's a story going round that {claim}, and it's nonsense.",
  "My mum is convinced {claim}. She's wrong, and I've told her twice.",
  'In case you hear that {claim}: no. Crossed wires somewhere.',
  "I don't know who started the rumour that {claim}, but it's false.",
  "Someone at the quiz insisted {claim}, which simply isn't so.",
]

export const AFTER_DENIALS = [
  'Where do people get these things?',
  "I hadn't heard that one, but noted.",
  'Glad we cleared that up.',
  "I'll correct anyone who brings it up.",
  'People will repeat anything.',
  'What an odd thing to get wrong.',
]

export const DROPPED_PLANS = [
  '{I} {was} all set to {plan}, and then it fell through.',
  '{I} {was} going to {plan}, but thought better of it.',
  'There was a plan for {me} to {plan}. That never happened, in the end.',
  '{I} {was} about to {plan}, then got cold feet.',
  "{I} did mean to {plan} at one point, but that's off.",
  '{I} talked for weeks about wanting to {plan}, and then dropped the whole idea.',
]

export const DROPPED_PRESENTS = [
  'I was going to {plan}, but thought better of it.',
  "I did mean to {plan}, but that's off. The reviews were awful.",
]

export const AFTER_DROPPED_PLANS = [
  'Probably for the best.',
  'Ah well. Another life.',
  'Shame, but fair enough.',
  'No harm in changing your mind.',
  'The road not taken.',
  'Some ideas are nicer as ideas.',
]

/** Replies to a trait's `stills`. */
export const NO_LONGERS = [
  "Not any more. It's {phrase} these days.",
  "No, that's all changed! It's {phrase} now.",
  "You're behind the times. It's been {phrase} for a week or so.",
  "Nope, all change. It's {phrase} from here on.",
]

export const AFTER_CHANGES = [
  'Oh! I had no idea.',
  'I turn my back for five minutes.',
  "Well, that's news. I'll try to keep up.",
  "I didn't see that coming.",
  'A change is as good as a rest.',
  "Right. I'll get that wrong at least twice.",
]

/** `{mistake}` is the claim with the wrong value. */
export const CORRECTIONS = [
  "I got it wrong when I told you {mistake}. It's actually {phrase}, and always was.",
  'I have to correct myself. I said {mistake}, but I meant {phrase}.',
  'I gave you bad information a while back. The truth is that {claim}, and I had muddled two people up.',
  "Scrap what I said before, I'd misheard. In fact {claim}.",
]

export const AFTER_CORRECTIONS = [
  "Good thing I hadn't repeated it.",
  'Easily done.',
  'And you were so confident, too.',
  'Amended in my head.',
]

export const REQUESTS_TO_FORGET = [
  "Assistant, please forget {my} {noun}. I shouldn't have put it in here.",
  "Assistant, I mentioned {my} {noun} a while ago. Can you erase that? It wasn't mine to share.",
  'Assistant, wipe {my} {noun} from your memory, please. I feel bad about passing it on.',
]

export const PROMISES_TO_FORGET = [
  "Of course. I'll treat it as never said, and I won't repeat it.",
  "Understood. I won't keep it or bring it up again.",
  "That's fine. Consider it gone.",
]

/** By how many days ago. Up to six, the weekday may be named instead. */
export const DAYS_AGO = new Map([
  [1, 'yesterday'],
  [2, 'the day before yesterday'],
  [3, 'three days ago'],
  [4, 'four days ago'],
  [5, 'five days ago'],
  [6, 'six days ago'],
  [7, 'a week ago today'],
  [10, 'ten days ago'],
  [14, 'two weeks ago today'],
  [21, 'three weeks ago today'],
])

export const PIVOTS = [
  'Anyway.',
  'Oh, while I think of it...',
  'Totally unrelated, but...',
  'By the way...',
  'Oh, and another thing.',
  'Ooh, also.',
  'Before I forget...',
  'Oh, hang on.',
]

/** Between two subjects that concern the same friend. */
export const BRIDGES = [
  'Speaking of whom...',
  "And that's not all.",
  'Oh, and while we are on the subject...',
]

/** Opens the part of a chat that has the news. */
export const CALLS_FOR_NEWS = [
  "So, let's do the news. You hear things I don't.",
  'Right, gossip. I feel completely out of the loop.',
  "I've been saving up bits and pieces for you, by the way.",
  "Enough of that. We've got catching up to do.",
  'Now then, the bulletin.',
  'So what else has been going on? Let me think.',
]

/** Said before a fact, in the same turn. */
export const ASIDES = [
  'Sorry, had to rescue some [toast|pasta|washing].',
  'Hang on, doorbell. Right, back. It was for next door.',
  "I'm typing this [one-handed|in a queue|from under a blanket], so forgive the typos.",
  'My battery is on [four|six|nine] percent, so quickly.',
  "I've just found a cup of tea I made [this morning|hours ago].",
  'Someone outside has been reversing a van for ten minutes.',
  'Just sat down for the first time all day.',
  "The kettle's on, so you have my full attention.",
  "I'm supposed to be [hoovering|doing my emails|sorting the recycling], but never mind.",
  'Lost you for a second there, the signal in this room is hopeless.',
  "I'm eating [crackers|cereal|olives] straight from the packet as we speak.",
  'There is a pigeon on the sill staring at me.',
  'I had something important to tell you and it has gone, so have this instead.',
  'Excuse the delay, I dropped the phone down the side of the sofa.',
  "I've been on hold on the other phone since we started.",
  'The smoke alarm just chirped at me, and I am ignoring it.',
]

/** Said after a fact, in the same turn, with what the other speaker adds to their reaction. */
export const AFTERTHOUGHTS: [afterthought: string, response: string][] = [
  ['Also, I have had hiccups for an hour.', 'And try holding your breath.'],
  ['Ugh, I just knelt on a plug.', 'Also, ouch.'],
  ['Is it me or has this week lasted a month?', 'And yes, at least a month.'],
  ['Sorry if I vanish, there is rice on.', 'Go and check that rice.'],
  ['I think I am getting a cold, by the way.', 'Honey and lemon for the cold.'],
  ['Meanwhile I have lost my glasses again.', 'Your glasses are on your head.'],
  ['Remind me to take the bins out, would you?', 'Also: bins.'],
  ['My tea has gone cold while I typed that.', 'Microwave the tea, nobody is watching.'],
  ['And now the lights are flickering, lovely.', "I'd find a torch, just in case."],
  ['I really should have had lunch.', 'Please eat something.'],
  ['Next door have started drilling again, too.', 'My sympathies about the drilling.'],
  ['I have just noticed my jumper is inside out.', 'Leave the jumper, it is a look.'],
  ['Also I cannot stop yawning.', "Now you've got me yawning."],
  ['Oh no, I left the washing out.', 'The washing can have a second rinse.'],
]

export const GREETINGS = [
  'a: {b}! Are you about?\nb: I am. Just [got in|finished eating|put my feet up].',
  "a: Hello, stranger.\nb: I know, I know. I've been useless at replying.",
  'a: Got ten minutes, {b}?\nb: For you, [eleven|twelve].',
  "a: How's your week been?\nb: Long. Yours?\na: About the same, with more [laundry|queueing].",
  "a: I'm bored and you're my only hope.\nb: Flattering. Go on, then.",
  'a: Knock knock.\nb: Come in, mind the mess.',
  'a: {b}, I saw a dog that looked exactly like you.\nb: And hello to you too.',
  "a: Checking you're alive.\nb: Just about. It's nice to hear from you.",
  "a: Sorry I missed your call.\nb: That was my pocket, but I'm glad you're here.",
  "a: I'm on a very slow train, entertain me.\nb: I'll do what I can.",
  'a: We are overdue a catch-up.\nb: Badly. Let me get a drink first. Okay, ready.',
  "a: Hiya. Is this a bad time?\nb: No, you're saving me from the [ironing|washing-up].",
]

export const FAREWELLS = [
  "a: Right, I'd better go and make some food.\nb: Enjoy. Talk soon.",
  "a: That's my phone about to die.\nb: Go, go. Bye!",
  'a: I should get on. This was nice.\nb: It always is. Look after yourself.',
  "a: Someone's at the door, got to run.\nb: Say hello from me, whoever it is.",
  "a: Okay, I've put off my chores long enough.\nb: Same. Let's not leave it so long next time.",
  'a: I need a lie-down after all that.\nb: Well earned. Speak soon.',
  "a: Is that the time? I'm meant to be somewhere.\nb: You always are. Off you go.",
  "a: I'll let you get on.\nb: Ha, that means you want to go. Bye, you.",
]
